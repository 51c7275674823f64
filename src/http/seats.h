// How many connections each caller keeps busy, so that no one of them can fill a door.
#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "gate/caller.h"

namespace deskgate::http {

class Seats {
 public:
  static constexpr std::size_t kMostPerCaller = 150;

  // It is given back when it goes, and must not outlive this object.
  using Seat = std::shared_ptr<void>;

  // Null if the caller has all that it may.
  Seat take(gate::CallerId caller);

 private:
  std::mutex mutex_;
  std::multiset<gate::CallerId> taken_;
};

}  // namespace deskgate::http
