#include "mcp/client.h"

#include "base/text.h"
#include "base/version.h"
#include "mcp/versions.h"

namespace deskgate::mcp {
namespace {

constexpr std::size_t kMostErrorCharacters = 10'000;

json::object client_info() {
  return {{"name", "deskgate"}, {"version", version()}};
}

json::object result_of(Message answer) {
  if (answer.error.is_null()) return std::move(answer.params);
  const std::string said = shorten(text_of(member(answer.error, "message")), kMostErrorCharacters);
  // Servers report a tool that broke halfway with any code, so none proves that nothing was done.
  const bool bad_arguments = member(answer.error, "code") == static_cast<int>(Fault::invalid_params);
  throw Refusal(bad_arguments ? Code::invalid_params : Code::failed, fmt::format("It said: {}", said),
                Effect::unknown);
}

}  // namespace

// A request from its sending to its end.
class Client::Pending {
 public:
  explicit Pending(Client& client) : client_(client), id_(client.inbox_.expect()) {}
  Pending(const Pending&) = delete;
  ~Pending() { client_.inbox_.forget(id_); }

  RequestId id() const { return id_; }

  Pending& send(Transport::Envelope request) {
    connection_ = client_.transport_.ask(id_, std::move(request));
    return *this;
  }

  Pending& send(std::string_view method, json::object params = {}) {
    return send(client_.envelope(method, std::move(params), id_));
  }

  Message await(
      Duration patience, const std::stop_token& stop, const OnProgress& progress = [](const auto&) {}) const {
    return client_.inbox_.await(id_, patience, stop, progress);
  }

 private:
  Client& client_;
  const RequestId id_;
  std::jthread connection_;
};

Client::Client(Inbox& inbox, Transport& transport) : inbox_(inbox), transport_(transport) {}
Client::~Client() = default;

void Client::open(Duration probe, Duration patience, const std::stop_token& stop) {
  try {
    if (probe > 0s && discover(probe, stop)) return;
  } catch (const Failure&) {
    // A legacy server may meet the probe with silence, or with any HTTP status.
    if (stop.stop_requested()) throw;
  }
  // The probe comes once more for a modern server that was only slow to start.
  if (initialize(patience, stop) || discover(patience, stop)) return;
  fail(Code::unsupported, "It speaks no version of MCP from {} to {}.", kLegacyVersions.back(),
       kModernVersion);
}

bool Client::discover(Duration patience, const std::stop_token& stop) {
  version_ = kModernVersion;
  const Message answer = Pending(*this).send("server/discover").await(patience, stop);
  const json::array* versions = member(answer.params, "supportedVersions").if_array();
  learn_abilities(answer.params);
  return versions != nullptr && std::ranges::count(*versions, kModernVersion, text_of) > 0;
}

bool Client::initialize(Duration patience, const std::stop_token& stop) {
  version_.clear();
  json::object hello{{"protocolVersion", kLegacyVersions.front()},
                     {"capabilities", json::object()},
                     {"clientInfo", client_info()}};
  const Message answer = Pending(*this).send("initialize", std::move(hello)).await(patience, stop);
  version_ = text_of(member(answer.params, "protocolVersion"));
  if (!is_legacy_version(version_)) return false;
  learn_abilities(answer.params);
  transport_.tell(envelope("notifications/initialized", {}, {}));
  return true;
}

void Client::learn_abilities(const json::object& greeting) {
  const json::value& tools = member(member(greeting, "capabilities"), "tools");
  has_tools_ = tools.is_object();
  announces_ = member(tools, "listChanged") == true;
}

bool Client::needs_listening() const {
  const bool unasked = !is_modern() && !transport_.is_per_request();
  return announces_ && !unasked && (!listening_ || inbox_.is_over(listening_->id()));
}

void Client::listen() {
  listening_ = std::make_unique<Pending>(*this);
  if (is_modern()) {
    listening_->send(kListen, {{"notifications", {{"toolsListChanged", true}}}});
  } else {
    listening_->send({.headers = {{"MCP-Protocol-Version", version_}}});
  }
}

json::array Client::list_tools(Duration patience, const std::stop_token& stop) {
  json::array tools;
  json::object params;
  json::value first_page;
  std::size_t bytes = 0;
  for (std::size_t pages = 1; has_tools_; ++pages) {
    Message answer = Pending(*this).send("tools/list", params).await(patience, stop);
    // An empty cursor is a cursor. But some servers end with one, and then refuse it or begin again.
    const bool was_the_end = member(params, "cursor") == "" &&
                             (!answer.error.is_null() || member(answer.params, "tools") == first_page);
    if (was_the_end) break;
    json::object page = result_of(std::move(answer));
    json::array* listed = page["tools"].if_array();
    if (listed == nullptr) fail(Code::failed, "Its list of tools is not a list.");
    if (pages == 1) first_page = *listed;
    bytes += to_text(*listed).size();
    for (json::value& tool : *listed) tools.push_back(std::move(tool));
    if (std::max(tools.size(), pages) > kMostTools || bytes > kMostListBytes) {
      fail(Code::failed, "Its list has over {} tools or pages, or over {} MiB.", kMostTools,
           kMostListBytes >> 20U);
    }
    params["cursor"] = member(page, "nextCursor");
    if (!params["cursor"].is_string()) break;
  }
  return tools;
}

json::object Client::call(const json::object& tool, const json::value& arguments, Duration patience,
                          const std::stop_token& stop, const OnProgress& progress) {
  Pending pending(*this);
  const std::string_view name = text_of(member(tool, "name"));
  Transport::Envelope request = envelope(
      "tools/call", {{"name", name}, {"arguments", arguments}, {"_meta", {{"progressToken", pending.id()}}}},
      pending.id());
  if (is_modern() && transport_.is_per_request()) {
    request.headers.emplace_back("Mcp-Name", header_text(name));
    mirror_arguments(member(tool, "inputSchema"), arguments, request.headers);
  }
  pending.send(std::move(request));

  Message answer;
  try {
    answer = pending.await(patience, stop, progress);
  } catch (const Failure& failure) {
    const bool given_up = failure.code() == Code::stopped || failure.code() == Code::timeout;
    // For a modern HTTP server, hanging up says it.
    if (given_up && !(is_modern() && transport_.is_per_request())) {
      transport_.tell(envelope("notifications/cancelled", {{"requestId", pending.id()}}, {}));
    }
    throw;
  }
  json::object result = result_of(std::move(answer));
  const json::value& type = member(result, "resultType");
  if (!type.is_null() && type != "complete") {
    throw Refusal(Code::unsupported, "It wants to ask the client or the user something, which it cannot.",
                  Effect::unknown);
  }
  return result;
}

bool Client::is_modern() const {
  return version_ == kModernVersion;
}

Transport::Envelope Client::envelope(std::string_view method, json::object params,
                                     const json::value& id) const {
  Headers headers;
  if (!version_.empty()) headers.emplace_back("MCP-Protocol-Version", version_);
  if (is_modern()) {
    headers.emplace_back("Mcp-Method", method);
    json::object& meta = params.emplace("_meta", json::object()).first->value().get_object();
    meta[kVersionKey] = kModernVersion;
    meta[kCapabilitiesKey] = json::object();
    meta[kClientKey] = client_info();
  }
  return {.text = request(method, std::move(params), id), .headers = std::move(headers)};
}

}  // namespace deskgate::mcp
