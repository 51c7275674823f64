#include "mcp/stream.h"

#include <atomic>
#include <thread>
#include <vector>

#include "mcp/lines.h"

namespace deskgate::mcp {
namespace {

// Threads take turns at reading. The one that reads a request answers it, while another reads on: so no
// call waits for a hand-over, and a thread is started only when calls overlap more than they did before.
class Stream {
 public:
  Stream(const Service& service, const Receive& receive, const Send& send, const std::stop_token& gone)
      : service_(service),
        receive_(receive),
        send_([&send](std::string_view message) {
          if (!message.empty()) send(message);
        }),
        gone_(gone) {}

  void work() {
    while (std::optional<Turn> turn = take_turn()) {
      send_(conversation_.answer(std::move(*turn), service_, send_, gone_).text);
      --busy_;
    }
  }

 private:
  std::optional<Turn> take_turn() {
    const std::scoped_lock lock(reading_);
    while (!ended_) {
      std::optional<Turn> turn = read();
      if (!turn) continue;
      if (const std::size_t busy = ++busy_; busy > helpers_.size() && busy < kMostInFlight) {
        helpers_.emplace_back([this] { work(); });
      }
      return turn;
    }
    conversation_.cancel_all();
    return std::nullopt;
  }

  std::optional<Turn> read() {
    try {
      if (const std::optional<std::string> line = lines_.next()) return conversation_.receive(parse(*line));
      const std::string_view bytes = receive_();
      ended_ = bytes.empty();
      lines_.add(bytes);
    } catch (const Error& error) {
      service_.refused(error);
      send_(response(error));
    }
    return std::nullopt;
  }

  const Service& service_;
  const Receive& receive_;
  const Send send_;
  const std::stop_token& gone_;
  Conversation conversation_;
  std::atomic<std::size_t> busy_ = 0;

  std::mutex reading_;
  Lines lines_;
  bool ended_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace

void serve(const Service& service, const Receive& receive, const Send& send, const std::stop_token& gone) {
  Stream(service, receive, send, gone).work();
}

}  // namespace deskgate::mcp
