#include "http/mcp_endpoint.h"

#include "base/bytes.h"
#include "mcp/batch.h"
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

// Plain JSON if the answer is all that there is to say, else a stream of events.
class Answering {
 public:
  explicit Answering(Channel& channel) : channel_(channel) {}

  mcp::Send sender() {
    return [this](std::string_view message) { stream(message); };
  }

  // An empty text is that of a cancelled request.
  void finish(std::string text, unsigned status = 200, const Headers& more_headers = {}) {
    if (streaming_ || text.empty()) {
      stream(text);
      return channel_.stream("");
    }
    Response response = json_response(std::move(text), status);
    response.headers.insert(more_headers.begin(), more_headers.end());
    channel_.respond(response);
  }

 private:
  void stream(std::string_view message) {
    if (!std::exchange(streaming_, true)) channel_.begin_stream(event_stream());
    channel_.stream(mcp::event_of(message));
  }

  Channel& channel_;
  bool streaming_ = false;
};

// A request with no such header is of revision 2025-03-26, which did not have it yet.
bool may_batch(const Headers& headers) {
  const std::string_view version = headers.get("mcp-protocol-version");
  return version.empty() || mcp::has_batches(version);
}

// All are received before any is answered, so that each can be cancelled. Then they run in their order.
void answer_batch(std::string_view batch, mcp::Conversation& conversation, const mcp::Service& service,
                  const Visit& visit) {
  std::vector<mcp::Turn> turns;
  std::vector<std::string> responses;
  for (const std::string& text : mcp::split_batch(batch)) {
    try {
      if (auto turn = conversation.receive(mcp::parse_in_batch(text))) turns.push_back(std::move(*turn));
    } catch (const mcp::Error& error) {
      service.refused(error);
      responses.push_back(mcp::response(error));
    }
  }
  if (turns.empty() && responses.empty()) return visit.channel.respond({.status = 202});
  Answering answering(visit.channel);
  for (mcp::Turn& turn : turns) {
    responses.push_back(conversation.answer(std::move(turn), service, answering.sender(), visit.gone).text);
  }
  std::erase(responses, "");
  answering.finish(mcp::batch_of(responses), turns.empty() ? 400 : 200);
}

}  // namespace

void McpEndpoint::post(const Request& request, const Visit& visit, gate::CallerId caller,
                       const mcp::Service& service) try {
  const auto joined = [&] {
    const bool named = request.headers.contains(kSessionHeader);
    return named ? find(caller, request.headers.get(kSessionHeader)) : Entry();
  };
  if (mcp::is_batch(request.body) && may_batch(request.headers)) {
    return answer_batch(request.body, *joined().conversation, service, visit);
  }
  mcp::Message message = mcp::parse(request.body);
  if (message.is_request()) check_headers(request.headers, message);

  const bool modern = mcp::is_modern(message);
  const bool opens = !modern && message.method == "initialize";
  const Entry entry = opens ? open(caller) : modern ? Entry() : joined();
  std::optional<mcp::Turn> turn = entry.conversation->receive(std::move(message));
  if (!turn) return visit.channel.respond({.status = 202});

  Answering answering(visit.channel);
  auto [text, fault] = entry.conversation->answer(std::move(*turn), service, answering.sender(), visit.gone);
  const unsigned status = !modern || !fault ? 200 : fault == mcp::Fault::method_not_found ? 404 : 400;
  Headers more_headers;
  if (opens) more_headers.emplace(kSessionHeader, entry.id);
  answering.finish(std::move(text), status, more_headers);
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
