// MCP's Streamable HTTP transport.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "http/visit.h"
#include "mcp/conversation.h"

namespace deskgate::http {

inline constexpr std::string_view kSessionHeader = "mcp-session-id";

class McpEndpoint {
 public:
  // Few clients say when they are done, so a caller's least recently used one makes room.
  static constexpr std::size_t kMostConversations = 256;

  void post(const Request& request, const Visit& visit, gate::CallerId caller, const mcp::Service& service);
  // The stream on which a legacy client hears of changes. It lasts until either side ends it.
  void get(const Request& request, const Visit& visit, gate::CallerId caller, Signal& changes);
  Response remove(const Request& request, gate::CallerId caller);

 private:
  // What a legacy client's Mcp-Session-Id names. It carries no grants: those are the token's session's.
  struct Entry {
    std::string id;
    std::shared_ptr<mcp::Conversation> conversation = std::make_shared<mcp::Conversation>();
    std::stop_source removed;
  };

  Entry open(gate::CallerId caller);
  // Throws not_found.
  Entry find(gate::CallerId caller, std::string_view id);

  std::mutex mutex_;
  // The most recently used first.
  std::map<gate::CallerId, std::list<Entry>> entries_;
};

}  // namespace deskgate::http
