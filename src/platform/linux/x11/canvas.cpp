#include "platform/linux/x11/canvas.h"

#include <turbojpeg.h>

#include <algorithm>
#include <memory>

namespace deskgate::platform::x11 {
namespace {

constexpr std::uint32_t kRedAndBlue = 0xFF00FF;
constexpr std::uint32_t kGreen = 0x00FF00;

std::uint32_t over(std::uint32_t top, std::uint32_t below) {
  const std::uint32_t through = 255 - (top >> 24U);
  return top + (((below & kRedAndBlue) * through >> 8U) & kRedAndBlue) +
         (((below & kGreen) * through >> 8U) & kGreen);
}

}  // namespace

Canvas::Canvas(const apps::Rect& area)
    : area_(area), own_pixels_(static_cast<std::size_t>(area.width) * area.height), pixels_(own_pixels_) {}

std::span<std::uint32_t> Canvas::row(const apps::Rect& part, int y) {
  return pixels_.subspan(static_cast<std::size_t>(y - area_.y) * area_.width + (part.x - area_.x),
                         part.width);
}

void Canvas::draw(const std::uint32_t* image, const apps::Rect& place, const apps::Rect& part,
                  bool has_alpha) {
  const apps::Rect seen = part & place & area_;
  for (int y = seen.y; y < seen.bottom() && !seen.empty(); ++y) {
    const std::span source(
        image + static_cast<std::ptrdiff_t>(y - place.y) * place.width + (seen.x - place.x), seen.width);
    const std::span target = row(seen, y);
    if (has_alpha) {
      std::ranges::transform(source, target, target.begin(), over);
    } else {
      std::ranges::copy(source, target.begin());
    }
  }
}

void Canvas::blank(const apps::Rect& part) {
  const apps::Rect seen = part & area_;
  for (int y = seen.y; y < seen.bottom() && !seen.empty(); ++y) std::ranges::fill(row(seen, y), 0);
}

// In place: each pixel is the mean of a block that lies at or after it.
void Canvas::shrink_by(int factor) {
  const apps::Rect small{0, 0, area_.width / factor, area_.height / factor};
  const auto block = static_cast<std::uint32_t>(factor * factor);
  auto target = pixels_.begin();
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      std::uint32_t red_and_blue = 0;
      std::uint32_t green = 0;
      for (int line = 0; line < factor; ++line) {
        for (const std::uint32_t pixel :
             row({area_.x + x * factor, 0, factor, 1}, area_.y + y * factor + line)) {
          red_and_blue += pixel & kRedAndBlue;
          green += pixel & kGreen;
        }
      }
      *target++ = ((red_and_blue >> 16U) / block << 16U) | (green / block & kGreen) |
                  ((red_and_blue & 0xFFFFU) / block);
    }
  }
  area_ = small;
}

api::Image Canvas::to_jpeg(int shrink) {
  constexpr int kQuality = 85;
  if (shrink > 1) shrink_by(shrink);
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int status =
      tjCompress2(encoder.get(), reinterpret_cast<const unsigned char*>(pixels_.data()), area_.width, 0,
                  area_.height, TJPF_BGRX, &bytes, &size, TJSAMP_420, kQuality, TJFLAG_FASTDCT);
  const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owned(bytes, tjFree);
  if (status != 0)
    fail(Code::failed, "The screenshot could not be encoded: {}.", tjGetErrorStr2(encoder.get()));
  return {.mime_type = "image/jpeg", .bytes = std::string(reinterpret_cast<const char*>(bytes), size)};
}

}  // namespace deskgate::platform::x11
