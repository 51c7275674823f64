#include "tools/servers/http_transport.h"

#include "base/text.h"
#include "mcp/events.h"

namespace deskgate::tools::servers {
namespace {

using keys::Web;

// For a message that has no answer to wait for.
constexpr Duration kTimeToTell = 3s;

std::string_view header_of(const Web::Response& response, std::string_view name) {
  const auto found =
      std::ranges::find(response.headers, name, [](const auto& each) { return fold(each.first); });
  return found != response.headers.end() ? std::string_view(found->second) : "";
}

Failure no_answer_in(const Web::Response& response) {
  const int status = response.status;
  if (status == 401 || status == 403) {
    return {Code::failed,
            fmt::format("It refused deskgate with HTTP status {}: check its `saved_keys`.", status)};
  }
  if (status / 100 == 3) return {Code::failed, "It redirects elsewhere: correct its `url`.", Effect::unknown};
  return {Code::failed, fmt::format("Its response, with HTTP status {}, ended with no answer.", status),
          status / 100 == 4 ? Effect::none : Effect::unknown};
}

class HttpTransport : public mcp::Transport {
 public:
  HttpTransport(Web& web, Url url, mcp::Headers keys, mcp::Inbox& inbox)
      : web_(web), url_(std::move(url)), keys_(std::move(keys)), inbox_(inbox) {}

  ~HttpTransport() override {
    if (!session_.empty()) try_to_send(request_of("DELETE", {}));
  }

  bool is_per_request() const override { return true; }

  std::jthread ask(mcp::RequestId id, Envelope request) override {
    return std::jthread([this, id, request = std::move(request)](const std::stop_token& stop) {
      try {
        inbox_.lose(id, no_answer_in(exchange(request, stop)));
      } catch (const Failure& failure) {
        inbox_.lose(id, failure);
      }
    });
  }

  void tell(Envelope notification) override { try_to_send(request_of("POST", notification)); }

 private:
  Web::Response exchange(const Envelope& envelope, const std::stop_token& stop) {
    const auto hear = [&](std::string_view message) {
      std::string reply = inbox_.hear(message);
      if (!reply.empty()) tell({std::move(reply), envelope.headers});
    };
    mcp::Events events;
    std::string body;
    bool too_long = false;
    Web::Request request = request_of(envelope.text.empty() ? "GET" : "POST", envelope);
    request.limit = std::nullopt;
    request.sink = [&](const Web::Response& head, std::string_view bytes) {
      join_session(head);
      inbox_.count(bytes.size());
      if (fold(header_of(head, "content-type")).starts_with("text/event-stream")) {
        for (const std::string& message : events.add(bytes)) hear(message);
      } else {
        body += bytes;
      }
      too_long = body.size() + events.held() > mcp::kMostAnswerBytes;
      return !too_long;
    };
    Web::Response response = web_.send(request, stop);
    if (too_long) {
      throw Failure(Code::failed, fmt::format("Its answer is over {} MiB.", mcp::kMostAnswerBytes >> 20U),
                    Effect::unknown);
    }
    hear(body);
    return response;
  }

  void join_session(const Web::Response& head) {
    const std::scoped_lock lock(mutex_);
    const std::string_view offered = header_of(head, "mcp-session-id");
    if (session_.empty() && head.status == 200 && mcp::header_text(offered) == offered) session_ = offered;
  }

  Web::Request request_of(std::string method, const Envelope& envelope) {
    Web::Request request{.method = std::move(method), .url = url_, .headers = keys_, .limit = kTimeToTell};
    mcp::Headers& headers = request.headers;
    headers.insert(headers.end(), envelope.headers.begin(), envelope.headers.end());
    headers.emplace_back("Accept", "application/json, text/event-stream");
    if (!envelope.text.empty()) {
      request.body = envelope.text;
      headers.emplace_back("Content-Type", "application/json");
    }
    const std::scoped_lock lock(mutex_);
    if (!session_.empty()) headers.emplace_back("Mcp-Session-Id", session_);
    return request;
  }

  // If the server is gone, the next request says so.
  bool try_to_send(const Web::Request& request) try {
    web_.send(request, {});
    return true;
  } catch (const Failure&) {
    return false;
  }

  Web& web_;
  const Url url_;
  const mcp::Headers keys_;
  mcp::Inbox& inbox_;
  std::mutex mutex_;
  // What a legacy server calls this client.
  std::string session_;
};

}  // namespace

std::unique_ptr<mcp::Transport> over_http(Web& web, Url url, mcp::Headers keys, mcp::Inbox& inbox) {
  return std::make_unique<HttpTransport>(web, std::move(url), std::move(keys), inbox);
}

}  // namespace deskgate::tools::servers
