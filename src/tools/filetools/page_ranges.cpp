#include "tools/filetools/page_ranges.h"

#include <charconv>

#include "base/failure.h"
#include "base/text.h"

namespace deskgate::tools::filetools {
namespace {

std::size_t page_number(std::string_view text, std::size_t pages) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number == 0) {
    fail(Code::invalid_params, "`pages` must be page numbers and ranges, as in 1-3,5,8-.");
  }
  if (number > pages)
    fail(Code::invalid_params, "It has {}, so no page {}.", count_of(pages, "page"), number);
  return number;
}

PageRange page_range(std::string_view text, std::size_t pages) {
  const std::size_t dash = text.find('-');
  const std::size_t first = page_number(trim(text.substr(0, dash)), pages);
  if (dash == std::string_view::npos) return {first, first};
  const std::string_view rest = trim(text.substr(dash + 1));
  const std::size_t last = rest.empty() ? pages : page_number(rest, pages);
  if (last < first) fail(Code::invalid_params, "The range {}-{} runs backwards.", first, last);
  return {first, last};
}

}  // namespace

std::vector<PageRange> read_page_ranges(std::string_view text, std::size_t pages) {
  std::vector<PageRange> ranges;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t comma = std::min(text.find(',', start), text.size());
    ranges.push_back(page_range(text.substr(start, comma - start), pages));
    start = comma + 1;
  }
  return ranges;
}

}  // namespace deskgate::tools::filetools
