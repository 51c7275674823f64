#pragma once

#include <thread>

#include "daemon/core.h"
#include "platform/linux/filetools/confined_worker.h"
#include "tools/files/access.h"
#include "tools/filetools/desk.h"
#include "tools/filetools/run_tool.h"
#include "tools/numbers/paths.h"

namespace deskgate::daemon {

class FileTools {
 public:
  explicit FileTools(Core& core)
      : workshop_(worker_, core.state.history, core.paths.home, lanes()), desk_(workshop_, core.log) {
    const Paths& paths = core.paths;
    const tools::files::Access access({core.gate, core.state.rules, core.accepted, paths.home});
    tools::filetools::add_tools(core.toolbox,
                                {.workshop = workshop_,
                                 .home = paths.home,
                                 .covered = [access] { return access.folders(); },
                                 .own = {paths.runtime, paths.state, paths.cache, paths.config}});
  }

  tools::filetools::Desk& desk() { return desk_; }

  // A name that is not UTF-8 comes altered, as it does from an agent.
  void select_from_file_manager(const std::vector<std::string>& files) {
    tools::filetools::Desk::Selection selection{.origin = tools::filetools::Desk::kFileManager};
    for (const std::string& file : files) selection.files.push_back(tools::numbers::unmask_path(file));
    desk_.select(std::move(selection));
  }

 private:
  // Each may hold a large picture in memory.
  static std::size_t lanes() { return std::clamp(std::thread::hardware_concurrency(), 1U, 8U); }

  platform::ConfinedWorker worker_{
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("deskgate-file-tools")};
  tools::filetools::Workshop workshop_;
  tools::filetools::Desk desk_;
};

}  // namespace deskgate::daemon
