// What images carry beside their pixels. Stripping keeps the orientation and the colour profile, without
// which a picture would look different.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace deskgate::platform::filetools {

// What a JPEG puts in front of its EXIF data.
inline constexpr std::string_view kExifMark{"Exif\0\0", 6};

// From 1, which is upright, to 8.
int orientation_in(std::string_view exif);
// EXIF data with nothing but that.
std::string exif_of(int orientation);

struct PngHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t frames = 1;
  bool has_profile = false;
};
PngHeader read_png_header(std::string_view png);

// Neither touches the pixels.
std::string strip_png(std::string_view png);
std::string strip_webp(std::string_view webp);

}  // namespace deskgate::platform::filetools
