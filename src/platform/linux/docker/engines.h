#pragma once

#include "base/paths.h"
#include "tools/system/processes/containers.h"

namespace deskgate::platform {

// The engine that DOCKER_HOST names, or else those of Docker's contexts, and Docker's and Podman's usual
// ones.
class Engines : public tools::system::Engines {
 public:
  explicit Engines(Paths paths) : paths_(std::move(paths)) {}

  std::vector<std::string> addresses() override;
  Response send(const Request& request, const std::stop_token& stop) override;

 private:
  const Paths paths_;
};

}  // namespace deskgate::platform
