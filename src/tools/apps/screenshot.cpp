#include "tools/apps/screenshot.h"

#include <algorithm>

namespace deskgate::apps {
namespace {

// Models are shown no more than this, and would otherwise aim at pixels of a picture that their client
// shrank.
constexpr int kLongestSide = 2000;

Shot frame_shot(const std::vector<Window>& windows, const Window& window) {
  Shot shot{.windows = {window}, .area = window.area};
  const auto own = std::ranges::find(windows, window.id, &Window::id);
  for (auto above = std::make_reverse_iterator(own); above != windows.rend(); ++above) {
    if (!above->visible || (!above->popup && above->owner != window.id)) continue;
    shot.windows.push_back(*above);
    shot.area = shot.area | above->area;
  }
  shot.shrink = (std::max(shot.area.width, shot.area.height) + kLongestSide - 1) / kLongestSide;
  return shot;
}

Viewport viewport_of(const Shot& shot) {
  return {.window = shot.windows.front().id,
          .window_area = shot.windows.front().area,
          .area = shot.area,
          .shrink = shot.shrink};
}

}  // namespace

api::Result screenshot(Visit& visit, const Scene& scene) {
  if (!scene.window.visible) {
    fail(Code::failed,
         "The window is minimized or on another workspace, so it has no picture. Read it as text, or bring "
         "it forward with a key or a click at a point.");
  }
  require_no_hidden_terminal(visit.desktop(), scene);
  Shot shot = frame_shot(scene.windows, scene.window);
  shot.blanked = scene.terminals();
  api::Image image = visit.desktop().capture.take(shot);
  visit.remember([&](Memory& memory) { memory.screenshot = viewport_of(shot); });
  return {.text = fmt::format("Screenshot: {} x {} pixels", shot.area.width / shot.shrink,
                              shot.area.height / shot.shrink),
          .images = {std::move(image)}};
}

Viewport current_viewport(Visit& visit) {
  const std::vector<Window> windows = visit.windows();
  std::optional<Viewport> viewport = visit.remember([](Memory& memory) { return memory.screenshot; });
  if (!viewport) return viewport_of(frame_shot(windows, visit.working_window(windows)));

  const auto window = std::ranges::find(windows, viewport->window, &Window::id);
  const Rect& then = viewport->window_area;
  if (window == windows.end() || window->area.width != then.width || window->area.height != then.height) {
    fail(Code::stale, "The window of the last screenshot has closed or changed size. Take a new one.");
  }
  viewport->area.x += window->area.x - then.x;
  viewport->area.y += window->area.y - then.y;
  return *viewport;
}

Point on_screen(const Viewport& viewport, Point pixel) {
  return {viewport.area.x + pixel.x * viewport.shrink + viewport.shrink / 2,
          viewport.area.y + pixel.y * viewport.shrink + viewport.shrink / 2};
}

}  // namespace deskgate::apps
