#pragma once

#include "daemon/core.h"
#include "tools/hooks/agent_calls.h"

namespace deskgate::daemon {

struct HookTools {
  explicit HookTools(Core& core) { tools::hooks::add_tools(core.toolbox); }
};

}  // namespace deskgate::daemon
