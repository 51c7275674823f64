#pragma once

#include "gate/toolbox.h"
#include "tools/system/health/sensors.h"
#include "tools/system/processes/windowed.h"
#include "tools/system/shared/watchdog.h"

namespace deskgate::tools::system {

// The report of get_health and of the panel.
class Health {
 public:
  struct Pace {
    // Over which the CPU and the disks are watched.
    Duration window = 250ms;
    Duration mount_patience = 1s;
  };

  Health(Sensors& sensors, Meter& meter, Windowed& windowed, Pace pace)
      : sensors_(sensors),
        meter_(meter),
        windowed_(windowed),
        window_(pace.window),
        watchdog_(pace.mount_patience) {}

  json::object report();
  // The fullest first.
  json::array disks();

 private:
  Sensors& sensors_;
  Meter& meter_;
  Windowed& windowed_;
  const Duration window_;
  Watchdog watchdog_;
};

// What the report means, in sentences. The most pressing comes first.
json::array findings_in(const json::value& report);

void add_get_health(gate::Toolbox& toolbox, Health& health);

}  // namespace deskgate::tools::system
