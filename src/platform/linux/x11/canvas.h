// Pixels on their way to a JPEG.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/reply.h"
#include "tools/apps/geometry.h"

namespace deskgate::platform::x11 {

// Covers an area of the screen, black at first. A pixel is 0xAARRGGBB.
class Canvas {
 public:
  explicit Canvas(const apps::Rect& area);
  // Starts as what is in `pixels`, and works there.
  Canvas(const apps::Rect& area, std::span<std::uint32_t> pixels) : area_(area), pixels_(pixels) {}
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  // Draws the `part` of an image that lies at `place`. Alpha, where there is any, is premultiplied.
  void draw(const std::uint32_t* image, const apps::Rect& place, const apps::Rect& part, bool has_alpha);
  void blank(const apps::Rect& part);
  api::Image to_jpeg(int shrink);

 private:
  std::span<std::uint32_t> row(const apps::Rect& part, int y);
  void shrink_by(int factor);

  apps::Rect area_;
  std::vector<std::uint32_t> own_pixels_;
  std::span<std::uint32_t> pixels_;
};

}  // namespace deskgate::platform::x11
