#include "mcp/lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace deskgate::mcp {

namespace {

constexpr std::size_t kMostSpareBytes = std::size_t{1} << 20U;

}  // namespace

void Lines::add(std::string_view bytes) {
  buffer_.erase(0, begin_).append(bytes);
  searched_ -= std::exchange(begin_, 0);
  // One large request does not cost its memory for the rest of the session.
  if (buffer_.capacity() > kMostSpareBytes + 2 * buffer_.size()) buffer_.shrink_to_fit();
}

std::optional<std::string> Lines::next() {
  for (;;) {
    searched_ = std::min(buffer_.find('\n', searched_), buffer_.size());
    const std::string_view line = std::string_view(buffer_).substr(begin_, searched_ - begin_);
    if (line.size() > most_bytes_ && !too_long_) too_long_.emplace();
    if (too_long_) {
      too_long_->feed(line);
      begin_ = searched_;
    }
    if (searched_ == buffer_.size()) return std::nullopt;

    begin_ = ++searched_;
    if (too_long_) {
      throw Error(Fault::invalid_request, fmt::format("The message is over {} MiB.", most_bytes_ >> 20U),
                  std::exchange(too_long_, std::nullopt)->id());
    }
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return std::string(line);
  }
}

}  // namespace deskgate::mcp
