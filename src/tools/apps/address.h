// A spreadsheet's cell addresses: "B7" is column 1, row 6.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/apps/geometry.h"

namespace deskgate::apps {

std::string address_of(int row, int column);
std::optional<Point> parse_address(std::string_view address);

}  // namespace deskgate::apps
