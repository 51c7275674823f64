// list_file_tools and run_tool: an agent's way to the file tools.
#pragma once

#include "gate/toolbox.h"
#include "tools/filetools/workshop.h"

namespace deskgate::tools::filetools {

struct Parts {
  Workshop& workshop;
  std::filesystem::path home;
  // Agents may name what lies in the home folder or in one of these, unless it is hidden.
  std::function<std::vector<std::filesystem::path>()> covered;
  // deskgate's own folders, which they may never name, wherever these are.
  std::vector<std::filesystem::path> own;
};

void add_tools(gate::Toolbox& toolbox, const Parts& parts);

}  // namespace deskgate::tools::filetools
