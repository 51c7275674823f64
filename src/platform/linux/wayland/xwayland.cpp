#include "platform/linux/wayland/xwayland.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/failure.h"

namespace deskgate::platform::wayland {

std::vector<apps::Window> Xwayland::windows() {
  try {
    return windows_.list();
  } catch (const Failure&) {
    return {};
  }
}

void Xwayland::complete(Survey& survey, std::vector<apps::Window> windows) {
  // KWin gives X11 the outputs' own pixels.
  const double scale =
      windows.empty() ? 1 : static_cast<double>(survey.screen.width) / std::max(windows_.screen().width, 1);
  const auto logical = [&](const apps::Rect& rect) {
    const auto of = [&](int pixels) { return static_cast<int>(std::lround(pixels * scale)); };
    return apps::Rect{of(rect.x), of(rect.y), of(rect.width), of(rect.height)};
  };
  const auto id_of = [&](apps::WindowId x11) {
    const auto found = std::ranges::find(survey.x11, x11, [](const auto& pair) { return pair.second; });
    return found == survey.x11.end() ? 0 : found->first;
  };
  for (apps::Window& window : survey.windows) {
    if (!survey.x11.contains(window.id)) continue;
    const auto told = std::ranges::find(windows, survey.x11[window.id], &apps::Window::id);
    window.pid = told == windows.end() ? 0 : told->pid;
    if (told == windows.end()) continue;
    window.area = logical(told->area);
    window.without_shadow = logical(told->without_shadow);
    window.owner = id_of(told->owner);
    window.modal = told->modal;
    window.file_chooser = told->file_chooser;
    window.is_wayland = window.hides_popups = false;
  }
  std::erase_if(windows, [&](const apps::Window& window) { return !window.popup || id_of(window.id) != 0; });
  const std::set<apps::WindowId> known = std::exchange(known_popups_, {});
  for (apps::Window& popup : windows) {
    // The compositor learns of it a few frames after the X server, and until then a click would fall through.
    if (!known.contains(popup.id)) std::this_thread::sleep_for(80ms);
    known_popups_.insert(popup.id);
    survey.x11[kPopup | popup.id] = popup.id;
    popup.id |= kPopup;
    popup.owner = id_of(popup.owner);
    popup.area = popup.with_frame = popup.without_shadow = logical(popup.area);
  }
  survey.windows.insert(survey.windows.begin(), windows.begin(), windows.end());
}

}  // namespace deskgate::platform::wayland
