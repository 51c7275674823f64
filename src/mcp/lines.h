// The framing of the stdio transport: one message a line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mcp/message.h"

namespace deskgate::mcp {

// Cuts a stream into lines, and holds no more than one message's worth of it.
class Lines {
 public:
  explicit Lines(std::size_t most_bytes = kMostRequestBytes) : most_bytes_(most_bytes) {}

  // Call `next` until it has nothing, then add more.
  void add(std::string_view bytes);
  // The next whole line that is not blank. Throws Error for one over the limit, and then goes on after it.
  std::optional<std::string> next();

 private:
  std::size_t most_bytes_;
  std::string buffer_;
  // Where the next line begins, and how far it is known to have no end.
  std::size_t begin_ = 0;
  std::size_t searched_ = 0;
  std::optional<IdFinder> too_long_;
};

}  // namespace deskgate::mcp
