#pragma once

#include <future>
#include <map>
#include <mutex>

#include "tools/apps/accessibility.h"
#include "tools/apps/display.h"

namespace deskgate::platform::wayland {

// Windows by their own accessibility trees, for where the compositor tells nothing. Their places are not
// real.
class TreeWindows {
 public:
  explicit TreeWindows(apps::Accessibility& accessibility) : accessibility_(accessibility) {}

  std::vector<apps::Window> list();

 private:
  // A frozen app keeps the windows that it last had, and holds nobody up.
  struct App {
    std::vector<apps::Window> windows;
    std::future<std::vector<apps::Window>> asked;
    Time deadline;
  };

  std::vector<apps::Window> ask(apps::Pid pid);

  apps::Accessibility& accessibility_;
  std::mutex mutex_;
  std::map<apps::Pid, App> apps_;
};

}  // namespace deskgate::platform::wayland
