#include "tools/papers/table.h"

#include "base/text.h"

namespace deskgate::tools::papers {

Row take_row(std::string_view& text, char delimiter) {
  Row row(1);
  bool quoted = false;
  while (!text.empty()) {
    const char sign = text.front();
    text.remove_prefix(1);
    if (quoted && sign == '"') {
      quoted = text.starts_with('"');
      if (quoted) row.back() += sign;
      text.remove_prefix(quoted ? 1 : 0);
    } else if (!quoted && sign == '\n') {
      break;
    } else if (!quoted && sign == delimiter) {
      row.emplace_back();
    } else if (sign == '"' && (trim(row.back()).empty() || row.back() == "=")) {
      quoted = true;
      row.back().clear();
    } else {
      row.back() += sign;
    }
  }
  for (std::string& cell : row) cell = std::string(trim(cell));
  return row;
}

}  // namespace deskgate::tools::papers
