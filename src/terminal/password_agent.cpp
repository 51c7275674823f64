#include "terminal/password_agent.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string>

#include "base/descriptor.h"

namespace deskgate::terminal {

PasswordAgent::PasswordAgent(int terminal) : terminal_(terminal) {
  constexpr int kPatienceMilliseconds = 10'000;
  ::tcgetattr(terminal, &modes_);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return;
  const Descriptor registered(ends[0]);
  {
    const Descriptor notify(ends[1]);
    posix_spawn_file_actions_t actions{};
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, notify.get(), 3);
    // By its full path, since it is given the password.
    const std::string self = std::to_string(::getpid());
    const std::array<const char*, 6> command{"/usr/bin/pkttyagent", "--notify-fd", "3", "--process",
                                             self.c_str()};
    if (::posix_spawn(&agent_, command[0], &actions, nullptr, const_cast<char* const*>(command.data()),
                      environ) != 0) {
      agent_ = 0;
    }
    ::posix_spawn_file_actions_destroy(&actions);
  }
  // It closes its end once polkit knows of it.
  pollfd closed{.fd = registered.get(), .events = POLLIN};
  ::poll(&closed, 1, kPatienceMilliseconds);
}

PasswordAgent::~PasswordAgent() {
  if (agent_ == 0) return;
  ::kill(agent_, SIGKILL);
  ::waitpid(agent_, nullptr, 0);
  // It may have had the echo off, with half a password typed.
  ::tcsetattr(terminal_, TCSANOW, &modes_);
  ::tcflush(terminal_, TCIFLUSH);
}

}  // namespace deskgate::terminal
