#include "cli/sandbox/terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include "cli/sandbox/system.h"

namespace deskgate::cli::sandbox {

Terminal::Terminal() {
  for (const int stream : {STDIN_FILENO, STDERR_FILENO, STDOUT_FILENO}) {
    if (::isatty(stream) != 0) users_ = stream;
  }
  if (users_ < 0) return;
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  outer_ = Descriptor(must(::posix_openpt(kFlags | O_NONBLOCK), "open a terminal"));
  ::unlockpt(outer_.get());
  inner_ = Descriptor(must(::ioctl(outer_.get(), TIOCGPTPEER, kFlags), "open a terminal"));
  if (termios modes{}; ::tcgetattr(users_, &modes) == 0) ::tcsetattr(inner_.get(), TCSANOW, &modes);
  copy_size();
}

// Unread input is dropped: it may be the terminal's reply to something that the sandbox printed.
Terminal::~Terminal() {
  while (outer_ && show_output()) {
  }
  if (saved_) ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &*saved_);
}

std::map<int, int> Terminal::streams() const {
  std::map<int, int> streams;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    streams[stream] = ::isatty(stream) != 0 ? inner_.get() : stream;
  }
  return streams;
}

void Terminal::take_keys() {
  termios modes{};
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  if (::tcgetattr(STDIN_FILENO, &modes) != 0 || (foreground > 0 && foreground != ::getpgrp())) return;
  saved_ = modes;
  ::cfmakeraw(&modes);
  reading_ = ::tcsetattr(STDIN_FILENO, TCSADRAIN, &modes) == 0;
}

void Terminal::copy_size() const {
  if (winsize size{}; ::ioctl(users_, TIOCGWINSZ, &size) == 0) ::ioctl(outer_.get(), TIOCSWINSZ, &size);
}

std::array<pollfd, 2> Terminal::waits() const {
  return {{{.fd = reading_ && typed_.empty() ? STDIN_FILENO : -1, .events = POLLIN},
           {.fd = outer_.get(), .events = static_cast<short>(typed_.empty() ? POLLIN : POLLIN | POLLOUT)}}};
}

void Terminal::relay(const std::array<pollfd, 2>& ready) {
  if (ready[0].revents != 0) {
    std::array<char, 4096> keys{};
    const ssize_t count = ::read(STDIN_FILENO, keys.data(), keys.size());
    reading_ = count > 0 || (count < 0 && errno == EAGAIN);
    typed_.append(keys.data(), std::max<ssize_t>(count, 0));
  }
  if (!typed_.empty())
    typed_.erase(0, std::max<ssize_t>(::write(outer_.get(), typed_.data(), typed_.size()), 0));
  if (ready[1].revents != 0) show_output();
}

bool Terminal::show_output() const {
  std::array<char, 16384> output{};
  const ssize_t count = ::read(outer_.get(), output.data(), output.size());
  for (ssize_t done = 0; done < count;) {
    pollfd room{.fd = users_, .events = POLLOUT};
    ::poll(&room, 1, -1);
    const ssize_t written = ::write(users_, output.data() + done, count - done);
    if (written < 0 && errno != EAGAIN) break;
    done += std::max<ssize_t>(written, 0);
  }
  return count > 0;
}

}  // namespace deskgate::cli::sandbox
