#include "tools/apps/directory.h"

#include <fmt/ranges.h>

#include <set>

#include "base/text.h"
#include "tools/apps/offered.h"

namespace deskgate::apps {
namespace {

// Of the candidates that go by a name, those with exactly that id, if there are any.
template <class Candidate, class IdOf>
void prefer_id(std::vector<Candidate>& candidates, std::string_view name, IdOf id_of) {
  const auto has_other_id = [&](const Candidate& candidate) { return id_of(candidate) != name; };
  if (!std::ranges::all_of(candidates, has_other_id)) std::erase_if(candidates, has_other_id);
}

[[noreturn]] void refuse_ambiguous(std::string_view name, const std::vector<std::string>& candidates) {
  fail(Code::invalid_params, "`{}` could be any of: {}. Name one of them.", name,
       fmt::join(candidates, ", "));
}

App* app_of(std::vector<App>& apps, const Identity& identity) {
  const auto found = std::ranges::find_if(apps, [&](const App& app) {
    return app.identity.id == identity.id && app.identity.source == identity.source;
  });
  return found == apps.end() ? nullptr : &*found;
}

// After an upgrade, the old program and the new may both run. They are one app to the user.
void merge_same_publisher(const Desktop& desktop, std::vector<App>& apps) {
  const Identity first = apps.front().identity;
  const auto is_same = [&](const App& app) {
    return app.identity.id == first.id &&
           desktop.programs.publisher(app.identity) == desktop.programs.publisher(first);
  };
  if (!std::ranges::all_of(apps, is_same)) return;
  for (; apps.size() > 1; apps.pop_back())
    std::ranges::copy(apps.back().pids, std::back_inserter(apps.front().pids));
}

}  // namespace

std::vector<App> running_apps(const Desktop& desktop) {
  std::vector<App> apps;
  std::set<Pid> seen;
  const auto add = [&](Pid pid, bool has_window) {
    const std::optional<Identity> identity =
        seen.insert(pid).second ? desktop.programs.identify(pid) : std::nullopt;
    if (!identity) return;
    if (App* app = app_of(apps, *identity)) {
      app->pids.push_back(pid);
    } else if (has_window) {
      apps.push_back({*identity, {pid}});
    }
  };
  for (const Window& window : desktop.windows.list()) {
    if (!window.popup && !window.shell) add(window.pid, true);
  }
  // A Flatpak's tree comes through a process of its own.
  for (const Pid pid : desktop.accessibility.processes()) add(pid, false);
  return apps;
}

App find_app(const Desktop& desktop, std::string_view name) {
  std::vector<App> apps = running_apps(desktop);
  std::erase_if(apps, [&](const App& app) {
    return !goes_by(app.identity, name) &&
           std::ranges::none_of(app.pids, [&](Pid pid) { return std::to_string(pid) == name; });
  });
  prefer_id(apps, name, [](const App& app) { return app.identity.id; });
  if (apps.empty()) {
    // Whether such an app runs is none of the agent's business.
    require_offered(desktop,
                    {.id = std::string(name), .name = std::string(name), .program = std::string(name)});
    fail(Code::not_found, "No running app is called `{}`. See list_apps, or use start_app.", name);
  }
  if (apps.size() > 1) merge_same_publisher(desktop, apps);
  if (apps.size() == 1) return std::move(apps.front());
  std::vector<std::string> candidates;
  candidates.reserve(apps.size());
  for (const App& app : apps)
    candidates.push_back(fmt::format("{} (pid {})", app.identity.id, app.pids.front()));
  refuse_ambiguous(name, candidates);
}

Launcher find_launcher(const Desktop& desktop, std::string_view name) {
  const std::vector<Launcher> all = desktop.programs.launchers();
  std::vector<Launcher> launchers;
  std::ranges::copy_if(all, std::back_inserter(launchers), [&](const Launcher& launcher) {
    return goes_by({.id = launcher.id, .name = launcher.name}, name);
  });
  if (launchers.empty()) {
    std::ranges::copy_if(all, std::back_inserter(launchers), [&](const Launcher& launcher) {
      return launcher.id == launcher.app.id && goes_by(launcher.app, name);
    });
  }
  prefer_id(launchers, name, [](const Launcher& launcher) { return launcher.id; });
  if (launchers.empty()) {
    require_offered(desktop,
                    {.id = std::string(name), .name = std::string(name), .program = std::string(name)});
    fail(Code::not_found, "No installed app is called `{}`. See list_apps with installed: true.", name);
  }
  if (launchers.size() == 1) return std::move(launchers.front());
  std::vector<std::string> candidates;
  std::ranges::transform(launchers, std::back_inserter(candidates), &Launcher::id);
  refuse_ambiguous(name, candidates);
}

void require_offered(const Desktop& desktop, const Identity& app) {
  if (const auto what = never_offered(app, desktop.deny_apps())) {
    fail(Code::blocked, "{} is {}, which agents are never offered. Ask the user to do this themselves.",
         app.name, *what);
  }
}

Identity as_launched(const Launcher& launcher) {
  Identity app = launcher.app;
  app.name = launcher.name;
  std::ranges::copy(launcher.categories, std::back_inserter(app.categories));
  return app;
}

std::vector<Window> windows_of(const Desktop& desktop, const App& app, const std::vector<Window>& windows) {
  const auto find = [&](WindowId id) { return std::ranges::find(windows, id, &Window::id); };
  const auto chooser = std::ranges::find_if(windows, [&](const Window& window) {
    if (!window.file_chooser || app.owns(window.pid)) return false;
    const auto owner = find(window.owner);
    const std::optional<Identity> shown_by = desktop.programs.identify(window.pid);
    return owner != windows.end() && app.owns(owner->pid) && shown_by && is_portal(*shown_by);
  });
  // The chooser's own menus and questions count with it. The portal's other dialogs do not.
  const auto is_lent = [&](const Window& window) {
    return chooser != windows.end() && window.pid == chooser->pid &&
           (window.id == chooser->id || window.owner == chooser->id);
  };
  std::vector<Window> own;
  std::ranges::copy_if(windows, std::back_inserter(own), [&](const Window& window) {
    return !window.shell && (app.owns(window.pid) || is_lent(window));
  });
  return own;
}

}  // namespace deskgate::apps
