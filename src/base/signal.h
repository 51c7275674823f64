#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace deskgate {

// Tells listeners that something changed. They run on the emitting thread, which may hold locks: so a
// listener hands the news over, and does not call back into whatever it listens to.
class Signal {
 public:
  // The listener is neither running nor called again once this is gone. It must not outlive the signal.
  using Subscription = std::shared_ptr<void>;

  [[nodiscard]] Subscription listen(std::function<void()> listener);
  void notify();

 private:
  std::mutex mutex_;
  std::list<std::function<void()>> listeners_;
};

}  // namespace deskgate
