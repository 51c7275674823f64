// Telling a client that the list of tools has changed.
#pragma once

#include <stop_token>

#include "base/signal.h"
#include "mcp/message.h"

namespace deskgate::mcp {

// `subscription` is the id of the modern client's `subscriptions/listen`, and null for a legacy client.
std::string tools_changed(const json::value& subscription);
bool wants_changes(const Message& listen);
std::string acknowledgment(const Message& listen);

// Sends `opening`, and then `notice` after each change, until `stop`. While idle it sends empty messages, by
// which a transport can keep its connection open.
void announce(Signal& changes, std::string_view opening, std::string_view notice, const Send& send,
              const std::stop_token& stop);

}  // namespace deskgate::mcp
