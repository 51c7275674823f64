#include "platform/linux/filetools/worker/vips.h"

#include <atomic>

#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/metadata.h"
#include "tools/filetools/limits.h"

namespace deskgate::platform::filetools {
namespace {

void expect_success(const Outcome& outcome) {
  if (outcome.status == 0) return;
  const auto says = [&](std::string_view words) { return outcome.errors.find(words) != std::string::npos; };
  if (says("No space left") || says("write error"))
    fail(Code::failed, "The result cannot be written: the disk is full.");
  if (says("too large")) fail(Code::failed, "It is too large for that format.");
  if (says("Unsupported codec") || says("Unsupported compression") || says("No decoding plugin")) {
    fail(Code::unsupported, "The installed vips has no codec for this format.");
  }
  damaged("image");
}

ImageHeader header_by_vips(const Work& work, const Input& input) {
  const Outcome listed = work.run({"vipsheader", "-a", "/dev/stdin"}, &input.source);
  expect_success(listed);
  const auto field = [&](std::string_view name, std::uint64_t otherwise) {
    const std::string label = fmt::format("\n{}: ", name);
    const std::size_t at = listed.output.find(label);
    return at == std::string::npos ? otherwise
                                   : std::strtoull(&listed.output[at + label.size()], nullptr, 10);
  };
  // The further images of a HEIF file are versions of its main one.
  const bool heif = input.format() == Format::heic || input.format() == Format::avif;
  return {field("width", 0), field("height", 0), heif ? 1 : field("n-pages", 1),
          field("icc-profile-data", 0) > 0};
}

ImageHeader header_of(const Work& work, const Input& input) {
  const Format format = input.format();
  if (format == Format::unknown || format == Format::pdf) {
    fail(Code::invalid_params, "It is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF or GIF image.");
  }
  if (format == Format::jpeg) {
    const JpegHeader jpeg = read_jpeg_header(input.bytes);
    return {jpeg.width, jpeg.height, 1, !jpeg.profile.empty()};
  }
  if (format == Format::png) {
    const PngHeader png = read_png_header(input.bytes);
    return {png.width, png.height, png.frames, png.has_profile};
  }
  return header_by_vips(work, input);
}

}  // namespace

ImageHeader read_image_header(const Work& work, const Input& input) {
  using namespace tools::filetools;
  const ImageHeader header = header_of(work, input);
  // A TIFF's pages are taken one at a time, and an animation's frames all at once.
  const std::uint64_t at_once =
      input.format() == Format::tiff ? 1 : std::max<std::uint64_t>(header.frames, 1);
  if (header.width * header.height > kMostPixels / at_once || header.frames > kMostPages) {
    fail(Code::invalid_params, "It is over the limit of {} megapixels, or of {} frames.",
         kMostPixels / 1'000'000, kMostPages);
  }
  return header;
}

std::string render(const Work& work, const Input& input, const Rendering& how) {
  // vips reads options from the end of a file's name, so it is given no name that the user chose.
  static std::atomic<int> renderings = 0;
  const std::string file = fmt::format("rendering-{}{}", ++renderings, how.extension);
  const std::string frames = !how.frame ? ",n=-1" : *how.frame > 0 ? fmt::format(",page={}", *how.frame) : "";
  const std::string from = fmt::format("/dev/stdin[fail_on=truncated{}]", frames);
  const std::string to = fmt::format("{}[{}]", file, how.saving);

  // A thumbnail has 8 bits a sample, so it is avoided where the format could keep more.
  const bool deep = how.extension == ".png" || how.extension == ".tif";
  std::vector<std::string> command{"vips", "autorot", from, to};
  if (!deep || how.width || how.height || how.to_srgb) {
    constexpr std::int64_t kAnySize = 10'000'000;
    command = {"vips",
               "thumbnail",
               from,
               to,
               std::to_string(how.width.value_or(kAnySize)),
               fmt::format("--height={}", how.height.value_or(kAnySize)),
               "--size=down",
               "--fail-on=truncated"};
    if (how.to_srgb) command.emplace_back("--export-profile=srgb");
  }
  expect_success(work.run(command, &input.source));
  std::string bytes = read_file(work.job.scratch / file);
  std::filesystem::remove(work.job.scratch / file);
  return bytes;
}

}  // namespace deskgate::platform::filetools
