#pragma once

#include "tools/system/processes/ports.h"

namespace deskgate::platform::proc {

namespace system = tools::system;

class Processes : public system::Processes {
 public:
  std::vector<system::Process> list() override;
  system::Particulars particulars(system::Pid pid) override;
  std::uint64_t disk_bytes(system::Pid pid) override;
  std::unique_ptr<system::HeldProcess> hold(const system::Process& process) override;
  system::Pid self() override;
  double uptime() override;
};

}  // namespace deskgate::platform::proc
