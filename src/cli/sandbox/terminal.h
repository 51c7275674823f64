// The sandbox never holds the user's terminal. It gets one of its own, so whatever it pushes into that with
// TIOCSTI only it will read.
#pragma once

#include <poll.h>
#include <termios.h>

#include <array>
#include <map>
#include <optional>
#include <string>

#include "base/descriptor.h"

namespace deskgate::cli::sandbox {

class Terminal {
 public:
  // With no terminal among the standard streams, it does nothing.
  Terminal();
  Terminal(const Terminal&) = delete;
  ~Terminal();

  // The sandbox's standard streams, by their numbers.
  std::map<int, int> streams() const;
  // From now on each key goes to the sandbox, Ctrl-C too.
  void take_keys();
  void copy_size() const;

  // What to wait for before `relay`.
  std::array<pollfd, 2> waits() const;
  void relay(const std::array<pollfd, 2>& ready);

 private:
  bool show_output() const;

  int users_ = -1;
  Descriptor outer_;
  Descriptor inner_;
  std::optional<termios> saved_;
  bool reading_ = false;
  std::string typed_;
};

}  // namespace deskgate::cli::sandbox
