// Every other change to an image is made by the `vips` program: its library would bring in GPL code.
#pragma once

#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {

struct ImageHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  // Of an animation, or the pages of a TIFF.
  std::uint64_t frames = 1;
  bool has_profile = false;
};

// Throws unless it is an image of a known format, within the limits.
ImageHeader read_image_header(const Work& work, const Input& input);

struct Rendering {
  // The extension, which chooses the format, and vips's options for saving it.
  std::string_view extension;
  std::string saving;
  // It is shrunk to fit, and never enlarged.
  std::optional<std::int64_t> width;
  std::optional<std::int64_t> height;
  // With none, every frame.
  std::optional<std::uint64_t> frame = 0;
  // For a result that will have no profile.
  bool to_srgb = false;
};

// The picture is turned upright.
std::string render(const Work& work, const Input& input, const Rendering& how);

}  // namespace deskgate::platform::filetools
