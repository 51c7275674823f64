#pragma once

#include <atomic>
#include <thread>

#include "daemon/core.h"

namespace deskgate::daemon {

// Ends the daemon when it is asked to. Both ways return at once.
class Ending {
 public:
  explicit Ending(Core& core) : core_(core) {}

  void quit();
  // At a moment when that cuts nothing short. Throws if the daemon would not come up again.
  void restart();
  bool is_restart() const { return wish_ == Wish::restart && has_come_; }

 private:
  enum class Wish { none, restart, quit };

  void wait_for_the_moment();
  bool is_idle() const;

  Core& core_;
  std::atomic<Wish> wish_ = Wish::none;
  std::atomic<bool> has_come_ = false;
  std::jthread waiter_;
};

}  // namespace deskgate::daemon
