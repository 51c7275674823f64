#include "platform/linux/wayland/picture.h"

#include <array>
#include <memory>

#include "base/failure.h"

namespace deskgate::platform::wayland {
namespace {

using Image = std::unique_ptr<pixman_image_t, decltype(&pixman_image_unref)>;

// From a point of the place to the same point of the image, by way of a square around the origin.
pixman_transform_t transform_for(const Pixels& pixels, const apps::Rect& place) {
  constexpr std::array<double, 4> kCosine{1, 0, -1, 0};
  pixman_f_transform way{};
  pixman_f_transform_init_scale(&way, 1.0 / place.width, 1.0 / place.height);
  pixman_f_transform_translate(&way, nullptr, -0.5, -0.5);
  pixman_f_transform_scale(&way, nullptr, pixels.mirrored ? -1 : 1, 1);
  pixman_f_transform_rotate(&way, nullptr, kCosine.at(pixels.quarter_turns),
                            kCosine.at((pixels.quarter_turns + 1) % 4));
  pixman_f_transform_scale(&way, nullptr, 1, pixels.upside_down ? -1 : 1);
  pixman_f_transform_translate(&way, nullptr, 0.5, 0.5);
  pixman_f_transform_scale(&way, nullptr, pixels.width, pixels.height);
  pixman_transform_t fixed{};
  pixman_transform_from_pixman_f_transform(&fixed, &way);
  return fixed;
}

}  // namespace

void Picture::draw(const Pixels& pixels, const apps::Rect& place, const apps::Rect& part) {
  const bool is_whole =
      pixels.width > 0 && pixels.height > 0 &&
      pixels.stride >= pixels.width * static_cast<int>(PIXMAN_FORMAT_BPP(pixels.format) / 8) &&
      pixels.bytes.size() / pixels.stride >= static_cast<std::size_t>(pixels.height);
  if (!is_whole || place.empty()) fail(Code::failed, "The desktop gave no picture of the window.");
  auto* words = reinterpret_cast<std::uint32_t*>(pixels.bytes.data());
  const Image source(
      pixman_image_create_bits(pixels.format, pixels.width, pixels.height, words, pixels.stride),
      pixman_image_unref);
  const Image plain(pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, place.width, place.height, nullptr, 0),
                    pixman_image_unref);
  if (!source || !plain) fail(Code::failed, "There is no room for the picture.");
  const pixman_transform_t transform = transform_for(pixels, place);
  pixman_image_set_transform(source.get(), &transform);
  pixman_image_set_filter(source.get(), PIXMAN_FILTER_BILINEAR, nullptr, 0);
  pixman_image_set_repeat(source.get(), PIXMAN_REPEAT_PAD);
  pixman_image_composite32(PIXMAN_OP_SRC, source.get(), nullptr, plain.get(), 0, 0, 0, 0, 0, 0, place.width,
                           place.height);
  canvas_.draw(pixman_image_get_data(plain.get()), place, part, PIXMAN_FORMAT_A(pixels.format) > 0);
}

}  // namespace deskgate::platform::wayland
