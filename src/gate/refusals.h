// The audit lines of requests that never reach the gate: those with no valid token, and unreadable ones.
// Anyone can send these without end, so only a trickle is written, and the rest are counted.
#pragma once

#include <map>
#include <mutex>

#include "base/clock.h"
#include "base/failure.h"
#include "gate/ports.h"

namespace deskgate::gate {

class Refusals {
 public:
  // For each way in and error code: this many lines at once, and then one in each interval.
  static constexpr int kBurst = 20;
  static constexpr Duration kInterval = 30min;

  struct Refusal {
    // Empty if the request was not let in.
    std::string caller;
    // One of a few fixed names.
    std::string_view way_in;
    Failure why;
  };

  Refusals(const Clock& clock, AuditLog& log) : clock_(clock), log_(log) {}
  // Writes the counts that are still open.
  ~Refusals();

  void note(const Refusal& refusal);

 private:
  struct Tally {
    Time paid_until;
    std::uint64_t unwritten = 0;
    // The latest of those.
    json::object line;
  };

  void write(Tally& tally);

  const Clock& clock_;
  AuditLog& log_;
  std::mutex mutex_;
  std::map<std::pair<std::string, Code>, Tally> tallies_;
};

}  // namespace deskgate::gate
