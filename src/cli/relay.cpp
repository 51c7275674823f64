#include "cli/relay.h"

#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <span>
#include <thread>

#include "api/catalog.h"
#include "base/finally.h"
#include "cli/launch.h"
#include "mcp/batch.h"
#include "mcp/changes.h"
#include "mcp/conversation.h"
#include "mcp/lines.h"
#include "mcp/versions.h"

namespace deskgate::cli {
namespace {

using Steady = std::chrono::steady_clock;

// For `echo … | deskgate mcp`: a client that closes the input but still reads gets its quick answers.
constexpr Duration kGrace = 1s;
constexpr Duration kAwake = 500us;
// How often a daemon that is down is looked for, for a client that wants to hear of its tools.
constexpr Duration kBetweenLooks = 2s;

// The relay listens to each daemon once, for whoever listens to the relay.
mcp::Message own_subscription() {
  mcp::Message listen{.id = "deskgate-changes"};
  listen.params["notifications"] = {{"toolsListChanged", true}};
  listen.params["_meta"] = {{mcp::kVersionKey, mcp::kModernVersion}, {mcp::kCapabilitiesKey, json::object()}};
  return listen;
}

// Not stdio's, since a client may hand over a pipe that does not block.
void write_line(std::string_view line) {
  for (char end = '\n';;) {
    const std::array parts{iovec{const_cast<char*>(line.data()), line.size()}, iovec{&end, 1}};
    const ssize_t count = ::writev(STDOUT_FILENO, parts.data(), parts.size());
    if (count > std::ssize(line)) return;
    pollfd room{.fd = STDOUT_FILENO, .events = POLLOUT};
    if (count < 0 && errno != EAGAIN && errno != EINTR) {
      fail(Code::failed, "Cannot write to the client: {}.", std::strerror(errno));
    }
    if (count < 0) ::poll(&room, 1, -1);
    line.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

// The connection to the daemon, and what is under way on it.
struct Link {
  http::Client client;
  http::Wire wire;
  std::string outbox;
  // The beginning of a line.
  std::string inbox;
  // By the prefix of their responses.
  std::map<std::string, mcp::Message, std::less<>> pending;
  Time last_heard = Steady::now();
};

class Relay {
 public:
  void run() {
    while (!input_closed_ || (link_ && !link_->pending.empty() && Steady::now() < *input_closed_ + kGrace)) {
      // Input waits while the daemon is behind, and the daemon's output is always taken: so neither can
      // block the other for good.
      const bool behind = link_ && !link_->outbox.empty();
      std::array<pollfd, 3> watched{{
          {.fd = input_closed_ || behind ? -1 : STDIN_FILENO, .events = POLLIN},
          {.fd = link_ ? link_->wire.socket().fd() : -1,
           .events = static_cast<short>(behind ? POLLIN | POLLOUT : POLLIN)},
          {.fd = STDOUT_FILENO},
      }};
      await(watched);
      const auto [input, daemon, output] = watched;
      if (output.revents != 0) return;
      if ((daemon.revents & ~POLLOUT) != 0) read_daemon();
      if (input.revents != 0) read_client();
      if (link_ && !link_->outbox.empty())
        link_->outbox.erase(0, link_->wire.socket().write_some(link_->outbox));
      check_pulse();
      look_for_daemon();
    }
  }

 private:
  // Waking an idle core takes longer than a quick call does, so an answer is first looked out for awake.
  void await(std::span<pollfd> watched) const {
    while (link_ && !link_->pending.empty() && Steady::now() < link_->last_heard + kAwake) {
      if (::poll(watched.data(), watched.size(), 0) != 0) return;
      std::this_thread::yield();
    }
    ::poll(watched.data(), watched.size(), milliseconds_to_wait());
  }

  int milliseconds_to_wait() const {
    if (input_closed_) return 50;
    return (link_ ? !link_->pending.empty() : misses_daemon()) ? 1000 : -1;
  }

  bool misses_daemon() const { return !link_ && has_list_ && !listeners_.empty() && !turned_away_; }

  void look_for_daemon() try {
    if (!misses_daemon() || Steady::now() < next_look_) return;
    next_look_ = Steady::now() + kBetweenLooks;
    connect(false);
  } catch (const Failure& failure) {
    turned_away_ = failure.code() == Code::unauthorized;
  }

  void announce_change() const {
    for (const json::value& listener : listeners_) write_line(mcp::tools_changed(listener));
  }

  void subscribe(mcp::Message listen) {
    const json::value id = listen.id;
    const bool wanted = mcp::wants_changes(listen);
    const mcp::Answer answer = answer_of(std::move(listen), http::connection_lost());
    if (answer.fault) return batches_.pass(answer.text);
    if (wanted) listeners_.push_back(id);
  }

  void read_client() {
    const ssize_t count = ::read(STDIN_FILENO, buffer_.data(), buffer_.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (count <= 0) input_closed_ = Steady::now();
    lines_.add(count > 0 ? std::string_view(buffer_.data(), static_cast<std::size_t>(count)) : "\n");
    for (;;) {
      try {
        const std::optional<std::string> line = lines_.next();
        if (!line) return;
        if (may_batch_ && mcp::is_batch(*line)) {
          batches_.open(*line, std::bind_front(&Relay::take, this));
        } else {
          take(mcp::parse(*line), *line);
        }
      } catch (const mcp::Error& error) {
        write_line(mcp::response(error));
      }
    }
  }

  void take(mcp::Message message, std::string_view line) {
    if (!message.is_request()) {
      const json::value& cancelled = mcp::member(message.params, "requestId");
      if (message.method == "notifications/cancelled" && !cancelled.is_null()) {
        std::erase(listeners_, cancelled);
        if (link_) link_->pending.erase(mcp::response_prefix(cancelled));
        batches_.forget(cancelled);
      }
      if (link_) forward(line);
      return;
    }
    if (message.method == mcp::kListen) return subscribe(std::move(message));
    if (message.method == "initialize") {
      if (greeting_.empty()) listeners_.emplace_back();
      may_batch_ = mcp::has_batches(mcp::text_of(mcp::member(message.params, "protocolVersion")));
      greeting_ = mcp::request("initialize", message.params, "deskgate-greeting");
      if (link_) forward(greeting_);
    }
    if (!message.method.starts_with("tools/")) return answer_here(std::move(message));

    const bool lists = message.method == "tools/list";
    const Finally note([&] { has_list_ = has_list_ || lists; });
    try {
      if (!link_) connect(message.method == "tools/call");
    } catch (const Failure& failure) {
      return answer_here(std::move(message), failure);
    }
    std::string prefix = mcp::response_prefix(message.id);
    if (link_->pending.contains(prefix)) throw mcp::id_in_use(message.id);
    if (link_->pending.empty()) link_->last_heard = Steady::now();
    forward(line);
    message.params.erase("arguments");
    link_->pending.emplace(std::move(prefix), std::move(message));
  }

  void forward(std::string_view line) { link_->outbox.append(line).append("\n"); }

  // Looks for the daemon anew each time, since it may have come up elsewhere, or with another token.
  void connect(bool start_daemon) {
    http::Client client(http::locate());
    try {
      link_.emplace(Link{.client = client, .wire = client.open_stream()});
    } catch (const http::Unreachable&) {
      if (!start_daemon || !start_service(client)) throw;
      return connect(false);
    }
    if (!greeting_.empty()) forward(greeting_);
    forward(mcp::request(mcp::kListen, subscription_.params, subscription_.id));
    turned_away_ = false;
    // The client's list is from another daemon, or from none.
    if (has_list_) announce_change();
  }

  void read_daemon() {
    const std::string_view bytes = link_->wire.read_bytes();
    if (bytes.empty()) return drop_link(http::connection_lost());
    link_->last_heard = Steady::now();
    std::string& inbox = link_->inbox;
    std::size_t begin = 0;
    std::size_t end = inbox.size();
    inbox += bytes;
    while ((end = inbox.find('\n', end)) != std::string::npos) {
      deliver(std::string_view(inbox).substr(begin, end - begin));
      begin = ++end;
    }
    inbox.erase(0, begin);
  }

  // A response that nobody waits for is to the greeting, or to a call that was cancelled.
  void deliver(std::string_view line) {
    if (line == acknowledged_) return;
    if (line == changed_) return announce_change();
    const auto answered =
        std::erase_if(link_->pending, [&](const auto& call) { return line.starts_with(call.first); });
    if (answered > 0 || !mcp::is_response(line)) batches_.pass(line);
  }

  void check_pulse() {
    if (!link_ || link_->pending.empty() || Steady::now() < link_->last_heard + http::Client::kPatience)
      return;
    if (!link_->client.is_alive() && !link_->wire.socket().wait(0s)) return drop_link(http::daemon_frozen());
    link_->last_heard = Steady::now();
  }

  // The calls in flight may have run, so they are never sent again.
  void drop_link(const Failure& failure) {
    auto pending = std::move(link_->pending);
    link_.reset();
    for (auto& [prefix, message] : pending) answer_here(std::move(message), failure);
  }

  void answer_here(mcp::Message request, const Failure& failure = http::connection_lost()) {
    batches_.pass(answer_of(std::move(request), failure).text);
  }

  static mcp::Answer answer_of(mcp::Message request, const Failure& failure) {
    const mcp::Service offline{.list = api::catalog, .call = [&](const gate::Call&) { return failure; }};
    mcp::Conversation conversation;
    return conversation.answer(*conversation.receive(std::move(request)), offline, write_line);
  }

  std::array<char, 65536> buffer_;
  mcp::Lines lines_;
  bool may_batch_ = false;
  mcp::Batches batches_{write_line};
  std::optional<Time> input_closed_;
  // The client's `initialize`, for each daemon that this process comes to talk to.
  std::string greeting_;
  std::optional<Link> link_;

  // The ids of the client's subscriptions. A legacy client needs none, and is here as null.
  std::vector<json::value> listeners_;
  bool has_list_ = false;
  bool turned_away_ = false;
  Time next_look_;
  const mcp::Message subscription_ = own_subscription();
  const std::string acknowledged_ = mcp::acknowledgment(subscription_);
  const std::string changed_ = mcp::tools_changed(subscription_.id);
};

}  // namespace

void relay_mcp() {
  Relay relay;
  relay.run();
}

}  // namespace deskgate::cli
