#pragma once

#include <string_view>

namespace deskgate {

std::string_view version();

}  // namespace deskgate
