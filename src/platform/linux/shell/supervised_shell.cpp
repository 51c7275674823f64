#include "platform/linux/shell/supervised_shell.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <vector>

#include "base/failure.h"
#include "base/finally.h"
#include "platform/linux/shell/supervision.h"

namespace deskgate::platform {
namespace {

using tools::commands::Process;
using tools::commands::Stream;

// The supervisor gives up sooner, so one that is still silent has been frozen.
constexpr Duration kMostToEnd = 8s;
// How often a frozen supervisor is looked for.
constexpr Duration kTick = 5s;
constexpr std::array kCleanVariables{"HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "TMPDIR", "TZ", "USER"};

void check(int error, std::string_view what) {
  if (error != 0) fail(Code::failed, "Cannot start {}: {}.", what, std::generic_category().message(error));
}

struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

template <class Make>
Channel channel(Make make) {
  std::array<int, 2> ends{};
  check(make(ends.data()) == 0 ? 0 : errno, "the command");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel pipe() {
  Channel made = channel([](int* ends) { return ::pipe2(ends, O_CLOEXEC); });
  ::fcntl(made.ours.get(), F_SETFL, O_NONBLOCK);
  return made;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

class Supervised : public Process {
 public:
  Supervised(pid_t supervisor, Descriptor socket, Descriptor out, Descriptor err)
      : supervisor_(supervisor), socket_(std::move(socket)), pipes_{std::move(out), std::move(err)} {}

  ~Supervised() override {
    ask_to_end();
    if (supervisor_ != 0) ::waitpid(supervisor_, nullptr, 0);
  }

  void await_start() { check(receive(started_) ? started_.error : ECHILD, "bash"); }

  std::int64_t pid() const override { return started_.pid; }

  Ending wait(const Sink& sink, const std::stop_token& stop, std::optional<Duration> limit) override {
    const std::stop_callback on_stop(stop, [this] { ask_to_end(); });
    const Time start = Time::clock::now();
    std::optional<Time> asked;
    for (;;) {
      std::array<pollfd, 3> watched{
          {{socket_.get(), POLLIN}, {pipes_[0].get(), POLLIN}, {pipes_[1].get(), POLLIN}}};
      const Duration left = limit && !asked ? *limit - (Time::clock::now() - start) : kTick;
      ::poll(watched.data(), watched.size(), static_cast<int>(std::clamp<Duration>(left, 1ms, kTick) / 1ms));
      if (watched[0].revents != 0) break;
      pass_on(sink);
      const Time now = Time::clock::now();
      if (!asked && (stop.stop_requested() || (limit && now - start >= *limit))) {
        asked = now;
        ask_to_end();
      }
      if (asked && now - *asked > kMostToEnd) ::kill(supervisor_, SIGKILL);
    }
    // With no word from the supervisor, the command killed it.
    supervision::Ended ended{.exit_code = 128 + SIGKILL, .survivors = 1};
    receive(ended);
    ::waitpid(std::exchange(supervisor_, 0), nullptr, 0);
    // What the pipes hold, but no more: a survivor may write on.
    for (int turn = 0; turn < 32 && pass_on(sink);) ++turn;
    const bool cut_short = ended.exit_code == supervision::Ended::kCutShort;
    return {.exit_code = cut_short ? std::nullopt : std::optional(ended.exit_code),
            .survivors = ended.survivors != 0};
  }

 private:
  void ask_to_end() const { ::shutdown(socket_.get(), SHUT_WR); }

  template <class Message>
  bool receive(Message& message) const {
    return TEMP_FAILURE_RETRY(::recv(socket_.get(), &message, sizeof message, MSG_WAITALL)) == sizeof message;
  }

  // Whether there was any output.
  bool pass_on(const Sink& sink) {
    bool any = false;
    for (const Stream stream : {Stream::out, Stream::err}) {
      Descriptor& from = pipes_.at(static_cast<std::size_t>(stream));
      const ssize_t size = from ? ::read(from.get(), buffer_.data(), buffer_.size()) : -1;
      if (size == 0) from = Descriptor();
      if (size <= 0) continue;
      sink(stream, {buffer_.data(), static_cast<std::size_t>(size)});
      any = true;
    }
    return any;
  }

  pid_t supervisor_;
  const Descriptor socket_;
  std::array<Descriptor, 2> pipes_;
  supervision::Started started_;
  std::array<char, 65'536> buffer_{};
};

}  // namespace

SupervisedShell::SupervisedShell()
    : supervisor_(std::filesystem::read_symlink("/proc/self/exe").replace_filename("deskgate-supervisor")) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    // Neither a token, nor a folder or a script that the card did not show.
    if (name.starts_with("DESKGATE_") || name == "PWD" || name == "BASH_ENV" || name == text) continue;
    environment_.emplace(name, text.substr(name.size() + 1));
  }
}

std::unique_ptr<Process> SupervisedShell::start(const Launch& launch) {
  std::map<std::string, std::string> variables = launch.environment;
  for (const auto& variable : environment_) {
    if (!launch.clean || std::ranges::count(kCleanVariables, variable.first) > 0) variables.insert(variable);
  }
  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(fmt::format("{}={}", name, value));
  std::vector<std::string> arguments{
      supervisor_, std::string(launch.linger ? supervision::kLinger : supervision::kUntilShellExits),
      launch.command};

  Channel out = pipe();
  Channel err = pipe();
  Channel socket =
      channel([](int* ends) { return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const Finally release([&] { posix_spawn_file_actions_destroy(&actions); });
  posix_spawn_file_actions_addfchdir_np(&actions, launch.folder.get());
  if (launch.input != nullptr) {
    posix_spawn_file_actions_adddup2(&actions, launch.input->get(), STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_adddup2(&actions, out.theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.theirs.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket.theirs.get(), supervision::kSocket);
  // Not every library in the daemon marks its descriptors close-on-exec.
  posix_spawn_file_actions_addclosefrom_np(&actions, supervision::kSocket + 1);
  // Out of the daemon's group, so that it is left to clean up when that whole group is killed.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t supervisor = 0;
  check(posix_spawn(&supervisor, supervisor_.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                    pointers_to(environment).data()),
        supervisor_.string());
  socket.theirs = Descriptor();
  auto process = std::make_unique<Supervised>(supervisor, std::move(socket.ours), std::move(out.ours),
                                              std::move(err.ours));
  process->await_start();
  return process;
}

}  // namespace deskgate::platform
