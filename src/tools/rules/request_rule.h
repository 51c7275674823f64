#pragma once

#include "gate/controls.h"

namespace deskgate::tools::rules {

void add_tools(gate::Toolbox& toolbox, gate::Controls& controls);

}  // namespace deskgate::tools::rules
