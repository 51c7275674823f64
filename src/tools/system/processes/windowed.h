// The apps on the screen, and which processes are theirs.
#pragma once

#include <map>

#include "tools/apps/display.h"
#include "tools/system/processes/census.h"

namespace deskgate::tools::system {

using AppsByPid = std::map<Pid, apps::Identity>;

class Windowed {
 public:
  Windowed(apps::Windows& windows, apps::Programs& programs) : windows_(windows), programs_(programs) {}

  // The processes that have a window of their own. None where there is no display.
  AppsByPid apps(const Census& census);
  apps::Windows& windows() const { return windows_; }

 private:
  apps::Windows& windows_;
  apps::Programs& programs_;
  std::mutex mutex_;
  // By pid and start.
  std::map<std::pair<Pid, double>, apps::Identity> known_;
};

// The process with a window that this one is, or works for. What a shell started works for no app.
const Census::Member* app_process_of(const Census::Member& member, const Census& census,
                                     const AppsByPid& apps);

// An app, or else all processes of one name.
struct Group {
  std::string name;
  // The app's id, or empty.
  std::string app;
  double cores = 0;
  std::uint64_t memory = 0;
  std::vector<const Census::Member*> members;
};

std::vector<Group> groups_of(
    const Census& census, const AppsByPid& apps,
    const std::function<bool(const Census::Member&, const std::string& group)>& keep = {});

}  // namespace deskgate::tools::system
