// Any bytes as plain ASCII, as in the path of a URL.
#pragma once

#include <string>
#include <string_view>

namespace deskgate::tools::system {

std::string percent_encode(std::string_view bytes);
std::string percent_decode(std::string_view text);

}  // namespace deskgate::tools::system
