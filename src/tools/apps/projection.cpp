#include "tools/apps/projection.h"

#include <cmath>
#include <limits>

namespace deskgate::apps {

Projection::Projection(const Rect& in_tree, const Window& window)
    : misfit_(std::numeric_limits<double>::max()) {
  // GTK 4 leaves a border of its own out of a window's size, the same on all sides.
  constexpr double kWidestBorders = 12;
  if (in_tree.empty()) return;
  for (const Rect& on_screen : {window.area, window.with_frame, window.without_shadow}) {
    const double exact = static_cast<double>(on_screen.width) / in_tree.width;
    for (const double scale : {std::round(exact * 4) / 4, exact}) {
      const double spare_width = on_screen.width - in_tree.width * scale;
      const double spare_height = on_screen.height - in_tree.height * scale;
      const bool is_border = spare_width >= 0 && spare_width <= kWidestBorders * scale;
      const double misfit =
          std::abs(spare_height - spare_width) + (is_border ? spare_width / 100 : std::abs(spare_width));
      if (misfit >= misfit_) continue;
      misfit_ = misfit;
      scale_ = scale;
      x_ = on_screen.x + spare_width / 2 - in_tree.x * scale;
      y_ = on_screen.y + spare_height / 2 - in_tree.y * scale;
    }
  }
}

Rect Projection::operator()(const Rect& in_tree) const {
  const auto pixels = [](double value) { return static_cast<int>(std::lround(value)); };
  return {pixels(x_ + in_tree.x * scale_), pixels(y_ + in_tree.y * scale_), pixels(in_tree.width * scale_),
          pixels(in_tree.height * scale_)};
}

}  // namespace deskgate::apps
