// Notices when part of a window comes into view.
#pragma once

#include <QRegion>

#include "ui/x11/connection.h"

namespace deskgate::ui::x11 {

// It goes by the stacking order, because under a compositor X reports every window as unobscured.
class Cover {
 public:
  Cover(xcb_window_t window, std::function<void()> on_uncovered);

  // Calls `on_uncovered` now if the news is already on its way.
  void catch_up();

 private:
  void read_changes();
  xcb_window_t frame() const;
  // In the window's own coordinates.
  QRegion in_view() const;

  const xcb_window_t window_;
  const std::function<void()> on_uncovered_;
  Connection connection_;
  QRegion in_view_;
};

}  // namespace deskgate::ui::x11
