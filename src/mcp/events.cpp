#include "mcp/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace deskgate::mcp {

std::string event_of(std::string_view message) {
  return message.empty() ? ":\n\n" : fmt::format("event: message\ndata: {}\n\n", message);
}

std::vector<std::string> Events::add(std::string_view bytes) {
  constexpr std::string_view kData = "data:";
  std::vector<std::string> complete;
  while (!bytes.empty()) {
    // A line ends with CR, LF or both.
    if (std::exchange(after_return_, false) && bytes.starts_with('\n')) bytes.remove_prefix(1);
    const auto* end = std::ranges::find_if(bytes, [](char byte) { return byte == '\n' || byte == '\r'; });
    line_.append(bytes.begin(), end);
    if (end == bytes.end()) break;
    after_return_ = *end == '\r';
    bytes = {end + 1, bytes.end()};

    if (line_.starts_with(kData)) data_.append(line_, kData.size()).append("\n");
    if (line_.empty() && !data_.empty()) complete.push_back(std::exchange(data_, {}));
    line_.clear();
  }
  return complete;
}

}  // namespace deskgate::mcp
