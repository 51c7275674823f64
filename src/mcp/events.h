// The framing of a streamed HTTP response: server-sent events, each with one message as its data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deskgate::mcp {

// With no message, a comment, which keeps an idle connection open.
std::string event_of(std::string_view message);

class Events {
 public:
  // The data of each event that these bytes complete.
  std::vector<std::string> add(std::string_view bytes);
  // How much of an incomplete event is held.
  std::size_t held() const { return line_.size() + data_.size(); }

 private:
  std::string line_;
  std::string data_;
  bool after_return_ = false;
};

}  // namespace deskgate::mcp
