#pragma once

#include <filesystem>

#include "gate/history.h"
#include "gate/keys.h"
#include "gate/toolbox.h"
#include "tools/commands/background.h"
#include "tools/commands/shell.h"

namespace deskgate::tools::commands {

struct Parts {
  const gate::Keys& keys;
  gate::History& history;
  Shell& shell;
  Background& background;
  std::filesystem::path home;
  // How long a command in the background is watched, so that one that fails at once is not reported as
  // started.
  Duration first_moments = 300ms;
};

void add_tools(gate::Toolbox& toolbox, const Parts& parts);

}  // namespace deskgate::tools::commands
