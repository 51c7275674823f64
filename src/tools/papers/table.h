// Delimited text, as RFC 4180 has it and as spreadsheets save it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deskgate::tools::papers {

using Row = std::vector<std::string>;

// Takes the first row off `text`. Cells are trimmed.
Row take_row(std::string_view& text, char delimiter);

}  // namespace deskgate::tools::papers
