#include <map>

#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/metadata.h"
#include "platform/linux/filetools/worker/tools.h"
#include "platform/linux/filetools/worker/vips.h"
#include "tools/filetools/names.h"

namespace deskgate::platform::filetools {
namespace {

using api::FileTool;

constexpr std::string_view kExtrasLeftOut = "The motion clip or HDR map after its picture is left out.";

Format target_of(const Work& work, const Input& input) {
  static const std::map<std::string, Format> kNamed{{"jpeg", Format::jpeg}, {"png", Format::png},
                                                    {"webp", Format::webp}, {"avif", Format::avif},
                                                    {"tiff", Format::tiff}, {"gif", Format::gif}};
  return work.job.tool == FileTool::convert_images ? kNamed.at(work.options.format) : input.format();
}

bool animates(Format format) {
  return format == Format::gif || format == Format::webp;
}

std::string saving_options(Format format, std::int64_t quality) {
  switch (format) {
    case Format::jpeg:
      return fmt::format("Q={},optimize_coding,background=255", quality);
    case Format::png:
      return "filter=all";
    case Format::tiff:
      return "compression=deflate";
    case Format::gif:
      return "";
    default:
      return fmt::format("Q={}", quality);
  }
}

Rendering rendering_for(const Work& work, const Input& input, const ImageHeader& header) {
  const Format target = target_of(work, input);
  return {.extension = extension_of(target),
          .saving = saving_options(target, work.options.quality),
          .width = work.options.width,
          .height = work.options.height,
          .frame = header.frames > 1 ? std::nullopt : std::optional<std::uint64_t>(0),
          .to_srgb = header.has_profile && target == Format::gif};
}

std::string rendered(const Work& work, const Input& input) {
  return render(work, input, rendering_for(work, input, read_image_header(work, input)));
}

}  // namespace

void check_image(const Work& work, const Input& input) {
  const ImageHeader header = read_image_header(work, input);
  const Format format = input.format();
  const FileTool tool = work.job.tool;
  const bool keeps_frames =
      tool == FileTool::compress_images || (tool == FileTool::strip_metadata && format != Format::tiff) ||
      (tool == FileTool::images_to_pdf ? format == Format::tiff
                                       : animates(format) && animates(target_of(work, input)));
  if (header.frames > 1 && !keeps_frames) {
    fail(Code::unsupported, "It has {} pages or frames, and this would keep only the first.", header.frames);
  }
}

void compress_image(const Work& work, const Input& input) {
  const Format format = input.format();
  if (format == Format::jpeg) {
    const Recoded recoded = recode_jpeg(input.bytes, {.quality = work.options.quality});
    if (recoded.had_extras && recoded.jpeg.size() < input.bytes.size()) note(input.source, kExtrasLeftOut);
    return work.write_smaller(input, recoded.jpeg);
  }
  const ImageHeader header = read_image_header(work, input);
  // Saving a GIF anew would choose its colours anew.
  if (format == Format::gif || (header.frames > 1 && format != Format::webp))
    return work.write_smaller(input, input.bytes);
  work.write_smaller(input, format == Format::png ? repack_png(input.bytes)
                                                  : render(work, input, rendering_for(work, input, header)));
}

void resize_image(const Work& work, const Input& input) {
  work.write_result(input.source.name, rendered(work, input));
}

void convert_image(const Work& work, const Input& input) {
  const std::string_view extension = extension_of(target_of(work, input));
  work.write_result(tools::filetools::with_ending(input.source.name, extension), rendered(work, input));
}

void strip_image(const Work& work, const Input& input) {
  const Format format = input.format();
  const std::string& name = input.source.name;
  if (format == Format::png) return work.write_result(name, strip_png(input.bytes));
  if (format == Format::webp) return work.write_result(name, strip_webp(input.bytes));
  if (format == Format::jpeg) {
    const Recoded recoded = recode_jpeg(input.bytes, {.keep = Recoding::Keep::appearance});
    if (recoded.had_extras) note(input.source, kExtrasLeftOut);
    return work.write_result(name, recoded.jpeg);
  }

  constexpr int kNoVisibleLoss = 90;
  const ImageHeader header = read_image_header(work, input);
  Rendering how = rendering_for(work, input, header);
  how.saving = format == Format::gif ? "strip" : saving_options(format, kNoVisibleLoss) + ",strip";
  how.to_srgb = header.has_profile;
  work.write_result(name, render(work, input, how));
  note(input.source, "Its format cannot be stripped in place, so its picture is saved anew.");
}

}  // namespace deskgate::platform::filetools
