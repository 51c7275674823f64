// Keeps a caller with a thousand calls in flight from crowding the others off the processor.
#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

#include "base/clock.h"
#include "gate/caller.h"

namespace deskgate::http {

// A caller has a few young calls at a time, and its next one waits. A call that is older no longer counts,
// since it is most likely waiting for the user, an app or a command.
class Pacer {
  struct Lane;

 public:
  static constexpr std::size_t kMostYoung = 8;
  static constexpr Duration kYouth = 50ms;

  // Held for the length of one call. Making it may wait.
  class Turn {
   public:
    Turn(Pacer& pacer, gate::CallerId caller);
    Turn(const Turn&) = delete;
    ~Turn();

   private:
    Lane& lane_;
    std::list<Time>::iterator start_;
  };

 private:
  struct Lane {
    // Only the first in line watches the clock.
    std::mutex line;
    std::mutex mutex;
    std::condition_variable ended;
    // Of the calls in flight, the newest first.
    std::list<Time> starts;
  };

  Lane& lane_of(gate::CallerId caller);

  std::mutex mutex_;
  std::map<gate::CallerId, Lane> lanes_;
};

}  // namespace deskgate::http
