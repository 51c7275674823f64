// Which processes no agent may have stopped.
#pragma once

#include <set>

#include "tools/system/processes/machine.h"

namespace deskgate::tools::system {

// Whether closing it would end the desktop, or deskgate.
bool is_vital(const apps::Identity& app);

class OffLimits {
 public:
  OffLimits(const Machine& machine, const Census& census);

  // Why, as in "is part of the login session", or nothing if it may be stopped.
  std::optional<std::string> reason(const Census::Member& member) const;
  const AppsByPid& apps() const { return apps_; }

 private:
  Processes& processes_;
  const Census& census_;
  const AppsByPid apps_;
  // The daemon, and the processes that it runs under.
  std::set<Pid> lineage_;
};

}  // namespace deskgate::tools::system
