// The two ways to recognise a number. Both read text in which every kind of space and dash is plain ASCII.
#pragma once

#include "tools/numbers/numbers.h"

namespace deskgate::tools::numbers {

void find_by_checksum(std::string_view text, std::vector<Number>& found);
void find_by_label(std::string_view text, std::vector<Number>& found);

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

}  // namespace deskgate::tools::numbers
