// What only the X server can tell of Xwayland's windows.
#pragma once

#include <set>

#include "platform/linux/wayland/compositor.h"
#include "platform/linux/x11/windows.h"

namespace deskgate::platform::wayland {

class Xwayland {
 public:
  // A popup's id is its X11 window and this, which sets it apart from any id of a compositor's.
  static constexpr apps::WindowId kPopup = apps::WindowId{1} << 52U;

  // None if there is no such server.
  std::vector<apps::Window> windows();
  // Gives the survey's X11 windows their true process, which a compositor may take on their word, and what
  // else `windows` knows better. Adds their menus, which not every compositor lists.
  void complete(Survey& survey, std::vector<apps::Window> windows);
  bool sync(std::uint32_t window) { return windows_.sync(window); }

 private:
  x11::Display display_;
  x11::Windows windows_{display_};
  std::set<apps::WindowId> known_popups_;
};

}  // namespace deskgate::platform::wayland
