#pragma once

#include "gate/toolbox.h"

namespace deskgate::tools::hooks {

// agent_command and agent_edit.
void add_tools(gate::Toolbox& toolbox);

}  // namespace deskgate::tools::hooks
