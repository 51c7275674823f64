#pragma once

#include <string_view>
#include <vector>

namespace deskgate::tools::filetools {

// Counted from 1, with both ends included.
struct PageRange {
  std::size_t first = 0;
  std::size_t last = 0;
  bool operator==(const PageRange&) const = default;
};

// Reads "1-3, 5, 8-" for a document of that many pages. Throws invalid_params.
std::vector<PageRange> read_page_ranges(std::string_view text, std::size_t pages);

}  // namespace deskgate::tools::filetools
