#include "platform/linux/wayland/compositor.h"

#include <algorithm>

namespace deskgate::platform::wayland {

apps::WindowId Compositor::at(apps::Point point, const Survey& survey) {
  const auto hit = std::ranges::find_if(survey.windows, [&](const apps::Window& window) {
    return window.visible && window.with_frame.contains(point);
  });
  return hit == survey.windows.end() ? 0 : hit->id;
}

}  // namespace deskgate::platform::wayland
