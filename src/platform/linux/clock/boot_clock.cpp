#include "platform/linux/clock/boot_clock.h"

#include <ctime>

namespace deskgate::platform {

Time BootClock::now() const {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return Time(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec));
}

}  // namespace deskgate::platform
