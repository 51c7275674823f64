#pragma once

#include "daemon/core.h"
#include "tools/rules/request_rule.h"

namespace deskgate::daemon {

struct RuleTools {
  explicit RuleTools(Core& core) { tools::rules::add_tools(core.toolbox, core.controls); }
};

}  // namespace deskgate::daemon
