#pragma once

#include "base/paths.h"
#include "tools/system/processes/containers.h"

namespace deskgate::platform {

// The engine that DOCKER_HOST names, or else Docker's and Podman's usual ones.
class Engines : public tools::system::Engines {
 public:
  explicit Engines(const Paths& paths);

  std::vector<std::string> addresses() override { return addresses_; }
  Response send(const Request& request, const std::stop_token& stop) override;

 private:
  std::vector<std::string> addresses_;
};

}  // namespace deskgate::platform
