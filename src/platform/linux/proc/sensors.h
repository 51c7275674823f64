#pragma once

#include "platform/linux/proc/processes.h"
#include "tools/system/health/sensors.h"

namespace deskgate::platform::proc {

class Sensors : public system::Sensors {
 public:
  system::Vitals vitals() override;
  std::vector<system::Battery> batteries() override;
  std::vector<system::Temperature> temperatures() override;
  std::vector<std::string> mounts() override;
  std::optional<system::Space> space(const std::string& mount) override;
};

}  // namespace deskgate::platform::proc
