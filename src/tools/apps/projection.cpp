#include "tools/apps/projection.h"

#include <cmath>
#include <limits>

namespace deskgate::apps {

namespace {

// How a tree's window, at some scale, lies in the screen's.
struct Fit {
  double misfit;
  double top;
};

Fit fit(const Window& window, double spare_width, double spare_height, double scale) {
  // GTK 4 leaves a border of its own out of a window's size, the same on all sides.
  constexpr double kWidestBorders = 12;
  constexpr double kTallestTitleBar = 60;
  constexpr double kWidestShadows = 200;
  const bool is_border = spare_width >= 0 && spare_width <= kWidestBorders * scale;
  const double uneven = spare_height - spare_width;
  // Qt leaves out the title bar that it draws.
  if (window.is_wayland && is_border && uneven > 1 && uneven <= kTallestTitleBar * scale)
    return {0.5, spare_height - spare_width / 2};
  // GTK 3 and Chromium count their shadow, which not every compositor tells of.
  const bool is_shadow =
      spare_width < 0 && spare_width >= -kWidestShadows && std::abs(uneven) <= kWidestBorders;
  // Chromium's is 16 pixels wide, 10 above and 32 below. The others' are nearly even.
  const bool is_chromiums = spare_width == -32 && spare_height == -42;
  if (window.is_wayland && is_shadow && scale == 1) return {0.5, is_chromiums ? -10 : spare_height / 2};
  return {std::abs(uneven) + (is_border ? spare_width / 100 : std::abs(spare_width)), spare_height / 2};
}

}  // namespace

Projection::Projection(const Rect& in_tree, const Window& window)
    : misfit_(std::numeric_limits<double>::max()) {
  if (in_tree.empty()) return;
  for (const Rect& on_screen : {window.area, window.with_frame, window.without_shadow}) {
    const double exact = static_cast<double>(on_screen.width) / in_tree.width;
    for (const double scale : {1.0, std::round(exact * 4) / 4, exact}) {
      const double spare_width = on_screen.width - in_tree.width * scale;
      auto [misfit, top] = fit(window, spare_width, on_screen.height - in_tree.height * scale, scale);
      // A square window with a frame fits at an odd scale too.
      if (window.is_wayland && std::fmod(scale, 0.25) != 0) misfit += 1;
      if (misfit >= misfit_) continue;
      misfit_ = misfit;
      scale_ = scale;
      x_ = on_screen.x + spare_width / 2 - in_tree.x * scale;
      y_ = on_screen.y + top - in_tree.y * scale;
    }
  }
}

Rect Projection::operator()(const Rect& in_tree) const {
  const auto pixels = [](double value) { return static_cast<int>(std::lround(value)); };
  return {pixels(x_ + in_tree.x * scale_), pixels(y_ + in_tree.y * scale_), pixels(in_tree.width * scale_),
          pixels(in_tree.height * scale_)};
}

}  // namespace deskgate::apps
