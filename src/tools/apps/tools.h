#pragma once

#include "gate/toolbox.h"
#include "tools/apps/desktop.h"
#include "tools/apps/hands.h"

namespace deskgate::apps {

// Adds the eleven app tools. `desktop` and `seat` outlive the toolbox's calls.
void add_tools(gate::Toolbox& toolbox, const Desktop& desktop, Seat& seat);

}  // namespace deskgate::apps
