#pragma once

#include <chrono>

namespace deskgate {

using namespace std::chrono_literals;

using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

// Time that never jumps back, and that keeps counting while the machine sleeps.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Time now() const = 0;
};

}  // namespace deskgate
