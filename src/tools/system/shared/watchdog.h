// A call into a dead mount never returns, and nothing can interrupt it. So such work gets a thread of its
// own, which is left behind if it stalls.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/clock.h"

namespace deskgate::tools::system {

// How the work shows that it is alive, and hears that nobody waits for it.
struct Pulse {
  std::atomic<std::uint64_t> files = 0;
  std::atomic<bool> abandoned = false;
};

// Whoever waits for the work.
struct Watcher {
  std::stop_token stop;
  std::function<void(std::string_view)> progress;
};

class Watchdog {
 public:
  explicit Watchdog(Duration patience);

  // Returns what `work(Pulse&)` does. It may outlive this call, so it captures by value. Throws stopped, or
  // unresponsive: at once if earlier work on the same `place` still hangs.
  template <class Work>
  auto run(const std::string& place, const Watcher& watcher, const Work& work) {
    auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Pulse&>>>();
    watch(place, watcher, [result, work](Pulse& pulse) { result->emplace(work(pulse)); });
    return std::move(**result);
  }

 private:
  struct Stragglers;

  void watch(const std::string& place, const Watcher& watcher, std::function<void(Pulse&)> work);

  Duration patience_;
  std::shared_ptr<Stragglers> stragglers_;
};

}  // namespace deskgate::tools::system
