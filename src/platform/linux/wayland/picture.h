#pragma once

#include <pixman.h>

#include <span>

#include "platform/linux/x11/canvas.h"

namespace deskgate::platform::wayland {

// An image as a compositor hands it over, in the output's own pixels.
struct Pixels {
  std::span<char> bytes;
  pixman_format_code_t format = PIXMAN_a8r8g8b8;
  int width = 0;
  int height = 0;
  int stride = 0;
  // What brings it upright, in this order.
  bool upside_down = false;
  int quarter_turns = 0;
  bool mirrored = false;
};

// A screenshot in the making, in logical pixels.
class Picture {
 public:
  explicit Picture(const apps::Rect& area) : canvas_(area) {}

  // Stretches the image over `place`, and draws the `part` of that.
  void draw(const Pixels& pixels, const apps::Rect& place, const apps::Rect& part);
  void blank(const apps::Rect& part) { canvas_.blank(part); }
  api::Image to_jpeg(int shrink) { return canvas_.to_jpeg(shrink); }

 private:
  x11::Canvas canvas_;
};

}  // namespace deskgate::platform::wayland
