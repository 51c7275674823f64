#include "platform/linux/wayland/tree_windows.h"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/failure.h"

namespace deskgate::platform::wayland {

std::vector<apps::Window> TreeWindows::list() {
  constexpr Duration kPatience = 250ms;
  std::vector<apps::Pid> pids = accessibility_.processes();
  std::erase(pids, ::getpid());
  const std::scoped_lock lock(mutex_);
  std::erase_if(apps_, [&](const auto& known) { return std::ranges::count(pids, known.first) == 0; });
  for (const apps::Pid pid : pids) {
    App& app = apps_[pid];
    if (app.asked.valid() && app.asked.wait_for(0s) != std::future_status::ready) continue;
    app.asked = std::async(std::launch::async, &TreeWindows::ask, this, pid);
    app.deadline = std::chrono::steady_clock::now() + kPatience;
  }
  std::vector<apps::Window> windows;
  for (auto& [pid, app] : apps_) {
    if (app.asked.wait_until(app.deadline) == std::future_status::ready) app.windows = app.asked.get();
    windows.insert(windows.end(), app.windows.begin(), app.windows.end());
  }
  return windows;
}

std::vector<apps::Window> TreeWindows::ask(apps::Pid pid) {
  std::vector<apps::Window> windows;
  try {
    for (const auto& tree : accessibility_.trees(pid)) {
      // The newest is the likeliest to be on top.
      for (const std::vector<apps::Frame> frames = tree->frames();
           const auto& frame : std::views::reverse(frames)) {
        if (frame.popup) continue;
        // An id must fit a JSON number.
        windows.push_back({.id = std::hash<std::string>()(fmt::format("{} {}", pid, frame.ref)) >> 12U,
                           .pid = pid,
                           .title = frame.title,
                           .area = frame.bounds,
                           .with_frame = frame.bounds,
                           .without_shadow = frame.bounds,
                           .modal = frame.modal,
                           .focused = frame.active,
                           .hides_popups = true});
      }
    }
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the app is frozen, or has gone
  }
  return windows;
}

}  // namespace deskgate::platform::wayland
