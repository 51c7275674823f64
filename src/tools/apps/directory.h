// Which apps run, which can be started, and which one a name means.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tools/apps/desktop.h"

namespace deskgate::apps {

// One program, with all of its processes that have a window or a tree. The first has the topmost window.
struct App {
  Identity identity;
  std::vector<Pid> pids;

  bool owns(Pid pid) const { return std::ranges::count(pids, pid) > 0; }
};

// Every app with a window, whether offered or not.
std::vector<App> running_apps(const Desktop& desktop);

// The running app with that id, name or pid. Throws not_found, or invalid_params with the candidates.
App find_app(const Desktop& desktop, std::string_view name);
// The same among the apps that can be started.
Launcher find_launcher(const Desktop& desktop, std::string_view name);

// Throws blocked if the app is never offered.
void require_offered(const Desktop& desktop, const Identity& app);
// A launcher's own name and categories count too: one program may have an editor's and a settings dialog's.
Identity as_launched(const Launcher& launcher);

// The app's own among `windows`, with a file chooser that the portal shows for it.
std::vector<Window> windows_of(const Desktop& desktop, const App& app, const std::vector<Window>& windows);

}  // namespace deskgate::apps
