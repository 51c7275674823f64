// Serves a stream of messages, one a line.
#pragma once

#include <functional>
#include <string_view>

#include "mcp/conversation.h"

namespace deskgate::mcp {

// With this many requests in flight, the next is read when one has been answered.
inline constexpr std::size_t kMostInFlight = 64;

// Blocks for more bytes, which stay valid until it is called again. Empty at the end.
using Receive = std::function<std::string_view()>;

// Returns once the stream has ended and the calls that this cancels are over. `send` is called on any thread.
void serve(const Service& service, const Receive& receive, const Send& send, const std::stop_token& gone);

}  // namespace deskgate::mcp
