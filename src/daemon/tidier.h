#pragma once

#include <atomic>
#include <thread>

#include "base/signal.h"

namespace deskgate::daemon {

// The C library keeps what a busy spell has freed. This gives it back to the system once the daemon is quiet.
class Tidier {
 public:
  explicit Tidier(Signal& activity);

 private:
  void stir();
  void watch(const std::stop_token& stop);

  std::atomic<bool> stirred_ = true;
  std::jthread thread_;
  Signal::Subscription subscription_;
};

}  // namespace deskgate::daemon
