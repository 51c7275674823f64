// Random names, digests and encodings.
#pragma once

#include <string>
#include <string_view>

namespace deskgate {

// `bytes` unguessable bytes, in hexadecimal.
std::string random_hex(std::size_t bytes);
std::string sha256_hex(std::string_view data);
std::string base64(std::string_view data);

}  // namespace deskgate
