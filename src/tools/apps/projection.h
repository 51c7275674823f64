// From a tree's coordinates to the screen's.
#pragma once

#include "tools/apps/display.h"

namespace deskgate::apps {

// Toolkits disagree on the origin, on the scale, and on whether a window includes its frame or its shadow,
// and none says which. So the projection is found by laying a window as its tree tells it over that window as
// the display server tells it.
class Projection {
 public:
  Projection(const Rect& in_tree, const Window& window);

  Rect operator()(const Rect& in_tree) const;
  // By how many pixels the two sizes disagree.
  double misfit() const { return misfit_; }

 private:
  double scale_ = 1;
  double x_ = 0;
  double y_ = 0;
  double misfit_;
};

}  // namespace deskgate::apps
