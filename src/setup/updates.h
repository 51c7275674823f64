// The daemon's side of self-update: a check at its start and then daily, and an install when the user asks.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/clock.h"

namespace deskgate::setup {

class Updates {
 public:
  enum class Phase { unchecked, checking, checked, installing, restarting };

  struct Status {
    Phase phase = Phase::unchecked;
    // A newer version, or nothing.
    std::string available;
    // Why the last step failed, or nothing.
    std::string trouble;
  };

  struct Parts {
    const Clock& clock;
    // Returns what is available. This and `install` throw what goes wrong.
    std::function<std::string(const std::stop_token&)> check;
    // Also asks for the restart.
    std::function<void(const std::stop_token&)> install;
    std::function<void()> on_change;
    bool daily = true;
    // How often it looks at the clock, since a thread's own wait stands still while the machine sleeps.
    Duration pace = 1h;
  };

  explicit Updates(Parts parts);

  Status status() const;
  // Each returns at once, and does nothing while another step is under way.
  void check() { begin(Phase::checking); }
  void install() { begin(Phase::installing); }

 private:
  void begin(Phase phase);
  void work(const std::stop_token& stop);
  Status take_step(const Status& status, const std::stop_token& stop) const;

  const Parts parts_;
  mutable std::mutex mutex_;
  std::condition_variable_any begun_;
  Status status_;
  std::jthread thread_;
};

}  // namespace deskgate::setup
