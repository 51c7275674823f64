// JPEG and PNG, which most images are, without starting another program.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace deskgate::platform::filetools {

struct JpegHeader {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 0;
  int orientation = 1;
  // Adobe's programs store CMYK with 0 for full ink.
  bool inverted = false;
  std::string profile;
};
JpegHeader read_jpeg_header(std::string_view jpeg);

struct Recoding {
  // With none, no pixel changes.
  std::optional<int> quality;
  enum class Keep { everything, appearance, pixels } keep = Keep::everything;
};

struct Recoded {
  std::string jpeg;
  // Phones put a motion clip or an HDR map after the picture. These are not carried over.
  bool had_extras = false;
};

// Works on the frequency coefficients and never forms pixels, so no colour is converted.
Recoded recode_jpeg(std::string_view jpeg, const Recoding& how);

// Rows of 8-bit grey or RGB.
struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 0;
  std::string_view samples;
};
std::string encode_jpeg(const Pixels& pixels, int quality);

// The same pixels and chunks, packed as tightly as libpng can.
std::string repack_png(std::string_view png);

}  // namespace deskgate::platform::filetools
