#pragma once

#include <string>

namespace deskgate::tools::masking {

// A command line or a URL, with "***" for whatever is recognisably a password, a token or a private key.
std::string mask_secrets(std::string text);

}  // namespace deskgate::tools::masking
