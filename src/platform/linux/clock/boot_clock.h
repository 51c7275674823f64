#pragma once

#include "base/clock.h"

namespace deskgate::platform {

// Unlike the standard steady clock it counts sleep, so a grant does not outlast a night with the lid shut.
class BootClock : public Clock {
 public:
  Time now() const override;
};

}  // namespace deskgate::platform
