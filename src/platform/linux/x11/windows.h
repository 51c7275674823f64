#pragma once

#include "platform/linux/x11/connection.h"
#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

class Windows : public apps::Windows {
 public:
  explicit Windows(Display& display) : display_(display) {}

  // Never lists this process's own windows.
  std::vector<apps::Window> list() override;
  apps::Rect screen() override { return display_.connection()->screen(); }
  apps::WindowId at(apps::Point point) override;
  void activate(apps::WindowId window) override;
  void move(apps::WindowId window, apps::Point by) override;
  void close(apps::WindowId window) override;
  bool sync(apps::WindowId window) override;

 private:
  Display& display_;
};

// The child of the root that holds each window: its frame, or itself. 0 for one that has closed.
std::vector<xcb_window_t> top_levels(const Connection& x, std::vector<xcb_window_t> windows);

// Whether the window's app takes in, in time, all that was sent to it so far.
bool catches_up(const Connection& shared, xcb_window_t window);

// The root's children, from the top down.
std::vector<xcb_window_t> stacking_order(const Connection& x);

}  // namespace deskgate::platform::x11
