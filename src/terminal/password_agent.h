#pragma once

#include <sys/types.h>
#include <termios.h>

namespace deskgate::terminal {

// While it lives, polkit asks for this process's passwords on the terminal. Over SSH no other agent would.
// If it cannot start, the password step fails and says why.
class PasswordAgent {
 public:
  explicit PasswordAgent(int terminal);
  PasswordAgent(const PasswordAgent&) = delete;
  ~PasswordAgent();

 private:
  int terminal_;
  termios modes_{};
  pid_t agent_ = 0;
};

}  // namespace deskgate::terminal
