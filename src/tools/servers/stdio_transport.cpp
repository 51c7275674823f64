#include "tools/servers/stdio_transport.h"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <future>

#include "mcp/lines.h"
#include "tools/commands/output.h"

namespace deskgate::tools::servers {
namespace {

using commands::Stream;

constexpr std::size_t kMostUnsentBytes = kMostRequestBytes;
constexpr int kFlushMilliseconds = 50;
// For a server to save its state once its input has closed.
constexpr Duration kTimeToExit = 500ms;

// The server's input. Writing to it never waits: what the pipe does not take is sent by a thread.
class Feed {
 public:
  explicit Feed(Descriptor pipe) : pipe_(std::move(pipe)) { ::fcntl(pipe_.get(), F_SETFL, O_NONBLOCK); }

  // False, with nothing sent, if the server is too far behind.
  bool put(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    if (!pipe_ || unsent_.size() > kMostUnsentBytes) return false;
    unsent_.append(line).append("\n");
    if (!flush()) behind_.notify_all();
    return true;
  }

  void close() {
    flusher_ = {};
    const std::scoped_lock lock(mutex_);
    pipe_ = Descriptor();
  }

 private:
  // Whether all has been sent. If the server has gone, nothing is left to send.
  bool flush() {
    const ssize_t count = ::write(pipe_.get(), unsent_.data(), unsent_.size());
    unsent_.erase(0, count < 0 && errno == EAGAIN ? 0 : static_cast<std::size_t>(count));
    return unsent_.empty();
  }

  void keep_flushing(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (behind_.wait(lock, stop, [&] { return !unsent_.empty(); }) && !stop.stop_requested()) {
      lock.unlock();
      pollfd room{.fd = pipe_.get(), .events = POLLOUT};
      ::poll(&room, 1, kFlushMilliseconds);
      lock.lock();
      flush();
    }
  }

  Descriptor pipe_;
  std::mutex mutex_;
  std::condition_variable_any behind_;
  std::string unsent_;
  std::jthread flusher_{[this](const std::stop_token& stop) { keep_flushing(stop); }};
};

class StdioTransport : public mcp::Transport {
 public:
  StdioTransport(std::unique_ptr<commands::Process> process, Descriptor input, commands::LogFile log,
                 masking::KeyMask mask, mcp::Inbox& inbox)
      : process_(std::move(process)),
        feed_(std::move(input)),
        log_(std::move(log)),
        mask_(std::move(mask)),
        inbox_(inbox) {}

  ~StdioTransport() override {
    feed_.close();
    exited_.get_future().wait_for(kTimeToExit);
  }

  bool is_per_request() const override { return false; }

  std::jthread ask(mcp::RequestId /*id*/, Envelope request) override {
    if (!feed_.put(request.text)) fail(Code::unresponsive, "It has stopped reading its input.");
    return {};
  }

  void tell(Envelope notification) override { feed_.put(notification.text); }

 private:
  void read(const std::stop_token& stop) {
    const auto sink = [&](Stream stream, std::string_view bytes) {
      inbox_.count(bytes.size());
      stream == Stream::out ? cut_into_messages(bytes) : log_.add(mask_.feed(bytes));
    };
    const std::optional<int> exit_code = process_->wait(sink, stop, std::nullopt).exit_code;
    if (exit_code) log_.add(mask_.finish());
    const std::string why = exit_code == 127 ? "Its program was not found (exit code 127)."
                                             : fmt::format("It exited with code {}.", exit_code.value_or(0));
    inbox_.close({Code::failed, why});
    exited_.set_value();
  }

  void cut_into_messages(std::string_view bytes) {
    lines_.add(bytes);
    for (;;) {
      try {
        const std::optional<std::string> line = lines_.next();
        if (!line) return;
        if (const std::string reply = inbox_.hear(*line); !reply.empty()) feed_.put(reply);
      } catch (const mcp::Error& error) {
        inbox_.reject(error);
      }
    }
  }

  const std::unique_ptr<commands::Process> process_;
  Feed feed_;
  commands::LogFile log_;
  masking::KeyMask mask_;
  mcp::Inbox& inbox_;
  mcp::Lines lines_{mcp::kMostAnswerBytes};
  std::promise<void> exited_;
  std::jthread reader_{[this](const std::stop_token& stop) { read(stop); }};
};

}  // namespace

std::unique_ptr<mcp::Transport> over_stdio(commands::Shell& shell, commands::Shell::Launch launch,
                                           const std::filesystem::path& log, masking::KeyMask mask,
                                           mcp::Inbox& inbox) {
  // Why the last run ended must outlast the restart.
  std::error_code first_run;
  std::filesystem::rename(log, log.string() + ".1", first_run);
  commands::LogFile errors(log);

  std::array<int, 2> ends{-1, -1};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail(Code::failed, "Too many files are open.");
  const Descriptor theirs(ends[0]);
  Descriptor ours(ends[1]);
  launch.input = &theirs;
  return std::make_unique<StdioTransport>(shell.start(launch), std::move(ours), std::move(errors),
                                          std::move(mask), inbox);
}

}  // namespace deskgate::tools::servers
