// What an invoice or a receipt comes to. A wrong total is worse than none, so sums that disagree must add up.
#pragma once

#include "tools/papers/readers.h"

namespace deskgate::tools::papers {

struct Sum {
  Cents amount;
  // A line of the prose, in plain letters.
  std::string_view line;
};

std::optional<Sum> total_of(const Prose& prose);

}  // namespace deskgate::tools::papers
