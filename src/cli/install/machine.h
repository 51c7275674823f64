#pragma once

#include "setup/finding.h"

namespace deskgate::cli::install {

// What can be said without the daemon: of the kernel, the programs that deskgate runs, the sandbox, the
// agent clients and start at login.
setup::Findings examine_machine();

}  // namespace deskgate::cli::install
