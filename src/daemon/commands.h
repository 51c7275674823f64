#pragma once

#include "daemon/core.h"
#include "platform/linux/shell/supervised_shell.h"
#include "tools/commands/run_command.h"

namespace deskgate::daemon {

class CommandTools {
 public:
  explicit CommandTools(Core& core)
      : background_(core.paths.state / "commands", core.clock, core.sessions, core.gate.activity()) {
    tools::commands::add_tools(core.toolbox,
                               {core.keys, core.state.history, shell_, background_, core.paths.home});
  }

 private:
  platform::SupervisedShell shell_;
  tools::commands::Background background_;
};

}  // namespace deskgate::daemon
