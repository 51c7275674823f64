// deskgate-supervisor: see supervision.h.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "base/clock.h"
#include "platform/linux/shell/supervision.h"
#include "procfs/files.h"
#include "procfs/process.h"

namespace deskgate::platform::supervision {
namespace {

// Long enough to remove a lock file.
constexpr Duration kGrace = 500ms;
constexpr Duration kGiveUp = 5s;

template <class Message>
void tell(const Message& message) {
  ::send(kSocket, &message, sizeof message, MSG_NOSIGNAL);
}

// In a session of its own: it has no terminal to read the user's answers from, and `kill 0` stays inside it.
Started start_shell(char* command) {
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  // Given a socket or SSH_CLIENT, bash would otherwise read ~/.bashrc.
  std::array<std::string, 4> words{"bash", "--norc", "-c", "--"};
  const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[3].data(), command,         nullptr};
  Started started;
  started.error = posix_spawnp(&started.pid, "bash", nullptr, &attributes, arguments.data(), environ);
  return started;
}

std::vector<pid_t> children() {
  std::vector<pid_t> found = procfs::numbered_in("/proc");
  std::erase_if(found, [](pid_t pid) { return procfs::parent_of(pid) != ::getpid(); });
  return found;
}

// A child's id cannot be reused before it is reaped, and its group lies within the command's sessions: so no
// stranger is hit. Its own children are adopted when it dies, and get their turn.
void signal_children(int signal) {
  for (const pid_t child : children()) {
    const pid_t group = ::getpgid(child);
    ::kill(group > 1 ? -group : child, signal);
  }
}

// False once no child is left.
bool reap(pid_t shell, Ended& ended) {
  int status = 0;
  pid_t child = 0;
  while ((child = ::waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
    if (child == shell) ended.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return child == 0;
}

bool end_all() {
  Ended ignored;
  if (!reap(0, ignored)) return true;
  signal_children(SIGTERM);
  const Time start = Time::clock::now();
  while (reap(0, ignored)) {
    const Duration spent = Time::clock::now() - start;
    if (spent > kGiveUp) return false;
    if (spent > kGrace) signal_children(SIGKILL);
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

void supervise(bool linger, char* command) {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int deaths = ::signalfd(-1, &signals, SFD_CLOEXEC);
  const bool ready =
      deaths >= 0 && ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && ::fcntl(kSocket, F_SETFD, FD_CLOEXEC) == 0;
  const Started started = ready ? start_shell(command) : Started{.error = errno};
  tell(started);

  Ended ended;
  std::array<pollfd, 2> watched{{{.fd = kSocket, .events = POLLIN}, {.fd = deaths, .events = POLLIN}}};
  while (reap(started.pid, ended) && (linger || ended.exit_code == Ended::kCutShort)) {
    ::poll(watched.data(), watched.size(), -1);
    signalfd_siginfo death{};
    if (watched[0].revents != 0 || ::read(deaths, &death, sizeof death) < 0) {
      ended = {};
      break;
    }
  }
  ended.survivors = end_all() ? 0 : 1;
  tell(ended);
}

}  // namespace
}  // namespace deskgate::platform::supervision

int main(int count, char** arguments) {
  using namespace deskgate::platform::supervision;
  if (count != 3) return 2;
  try {
    supervise(arguments[1] == kLinger, arguments[2]);
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}
