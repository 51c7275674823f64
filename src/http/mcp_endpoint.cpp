#include "http/mcp_endpoint.h"

#include "base/bytes.h"
#include "mcp/changes.h"
#include "mcp/events.h"
#include "mcp/headers.h"
#include "mcp/versions.h"

namespace deskgate::http {
namespace {

// The modern era repeats parts of the body in headers, and the two must agree.
void check_headers(const Headers& headers, const mcp::Message& message) {
  const auto mismatch = [&](std::string_view header) {
    return mcp::Error(mcp::Fault::header_mismatch,
                      fmt::format("The header {} is missing, or does not match the body.", header),
                      message.id);
  };
  const std::string_view version = headers.get("mcp-protocol-version");
  if (!mcp::is_modern(message)) {
    if (version.empty() || mcp::is_legacy_version(version) || message.method == "initialize") return;
    throw mcp::Error(mcp::Fault::invalid_params,
                     fmt::format("MCP-Protocol-Version names no version that works without `{}` in `_meta`.",
                                 mcp::kVersionKey),
                     message.id);
  }
  const std::string_view in_body = mcp::text_of(message.meta(mcp::kVersionKey));
  if (!in_body.empty() && version != in_body) throw mismatch("MCP-Protocol-Version");
  if (headers.get("mcp-method") != message.method) throw mismatch("Mcp-Method");
  if (message.method != "tools/call") return;
  const std::string_view tool = mcp::text_of(mcp::member(message.params, "name"));
  const std::string_view name = headers.get("mcp-name");
  if (name != tool && name != mcp::header_in_base64(tool)) throw mismatch("Mcp-Name");
}

Response event_stream() {
  return {.headers = {{"content-type", "text/event-stream"},
                      {"cache-control", "no-store"},
                      {"x-accel-buffering", "no"}}};
}

// One JSON object if the answer is all that there is to say, else a stream of events.
void answer(mcp::Conversation& conversation, mcp::Turn turn, const mcp::Service& service, const Visit& visit,
            const Headers& more_headers) {
  const bool modern = mcp::is_modern(turn.request);
  bool streaming = false;
  const mcp::Send send = [&](std::string_view message) {
    if (!std::exchange(streaming, true)) visit.channel.begin_stream(event_stream());
    visit.channel.stream(mcp::event_of(message));
  };
  mcp::Answer last = conversation.answer(std::move(turn), service, send, visit.gone);
  if (streaming || last.text.empty()) {
    send(last.text);
    return visit.channel.stream("");
  }
  Response response = json_response(std::move(last.text));
  if (modern && last.fault) response.status = last.fault == mcp::Fault::method_not_found ? 404 : 400;
  response.headers.insert(more_headers.begin(), more_headers.end());
  visit.channel.respond(response);
}

}  // namespace

void McpEndpoint::post(const Request& request, const Visit& visit, gate::CallerId caller,
                       const mcp::Service& service) try {
  mcp::Message message = mcp::parse(request.body);
  if (message.is_request()) check_headers(request.headers, message);

  Entry entry;
  Headers more_headers;
  const bool legacy = !mcp::is_modern(message);
  if (legacy && message.method == "initialize") {
    entry = open(caller);
    more_headers.emplace(kSessionHeader, entry.id);
  } else if (legacy && request.headers.contains(kSessionHeader)) {
    entry = find(caller, request.headers.get(kSessionHeader));
  }
  std::optional<mcp::Turn> turn = entry.conversation->receive(std::move(message));
  if (!turn) return visit.channel.respond({.status = 202});
  answer(*entry.conversation, std::move(*turn), service, visit, more_headers);
} catch (const mcp::Error& error) {
  service.refused(error);
  visit.channel.respond(json_response(mcp::response(error), 400));
}

void McpEndpoint::get(const Request& request, const Visit& visit, gate::CallerId caller, Signal& changes) {
  const Entry entry = find(caller, request.headers.get(kSessionHeader));
  std::stop_source over;
  const auto end = [&] { over.request_stop(); };
  const std::stop_callback on_gone(visit.gone, end);
  const std::stop_callback on_removed(entry.removed.get_token(), end);
  visit.channel.begin_stream(event_stream());
  mcp::announce(
      changes, "", mcp::tools_changed({}),
      [&](std::string_view message) { visit.channel.stream(mcp::event_of(message)); }, over.get_token());
  visit.channel.stream("");
}

Response McpEndpoint::remove(const Request& request, gate::CallerId caller) {
  Entry entry = find(caller, request.headers.get(kSessionHeader));
  entry.conversation->cancel_all();
  entry.removed.request_stop();
  const std::scoped_lock lock(mutex_);
  entries_[caller].remove_if([&](const Entry& other) { return other.id == entry.id; });
  return {};
}

McpEndpoint::Entry McpEndpoint::open(gate::CallerId caller) {
  const std::scoped_lock lock(mutex_);
  std::list<Entry>& entries = entries_[caller];
  if (entries.size() == kMostConversations) entries.pop_back();
  entries.push_front({.id = random_hex(16)});
  return entries.front();
}

McpEndpoint::Entry McpEndpoint::find(gate::CallerId caller, std::string_view id) {
  const std::scoped_lock lock(mutex_);
  std::list<Entry>& entries = entries_[caller];
  const auto found = std::ranges::find(entries, id, &Entry::id);
  if (found == entries.end())
    fail(Code::not_found, "This Mcp-Session-Id has ended. Send `initialize` again.");
  entries.splice(entries.begin(), entries, found);
  return *found;
}

}  // namespace deskgate::http
