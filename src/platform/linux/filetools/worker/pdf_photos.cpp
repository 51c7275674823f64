// The tools that change the images inside a PDF, and leave all else as it is.
#include <cmath>
#include <qpdf/Pl_String.hh>

#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/pdf.h"
#include "platform/linux/filetools/worker/tools.h"
#include "tools/filetools/limits.h"

namespace deskgate::platform::filetools {
namespace {

std::optional<std::string> data_at(Object stream, qpdf_stream_decode_level_e level) {
  std::string bytes;
  Pl_String into("", nullptr, bytes);
  bool decoded = false;
  const bool read = stream.pipeStreamData(&into, &decoded, 0, level, true);
  return read && (decoded || level == qpdf_dl_none) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::vector<Object> listed(Object one_or_many) {
  return one_or_many.isArray() ? one_or_many.getArrayAsVector() : std::vector{one_or_many};
}

// An image inside a PDF.
class Embedded {
 public:
  explicit Embedded(const Object& stream) : stream_(stream), facts_(stream_.getDict()) {}

  bool is_jpeg() { return !filters().empty() && filters().back().isNameAndEquals("/DCTDecode"); }

  // Loses nothing but the JPEG's own metadata, which no reader of PDFs uses.
  void strip() {
    if (const std::optional<std::string> old = jpeg()) {
      replace(recode_jpeg(*old, {.keep = Recoding::Keep::pixels}).jpeg, jpeg_parameters());
    }
  }

  void shrink(double longest_side, int quality) {
    const std::size_t width = number("/Width");
    const std::size_t height = number("/Height");
    const std::optional<std::string> stored = data_at(stream_, qpdf_dl_none);
    // A colour key names exact values, which lossy coding would miss.
    if (!stored || width * height == 0 || width * height > tools::filetools::kMostPixels ||
        facts_.getKey("/Mask").isArray())
      return;

    // Shrinking by a little would blur more than it saves.
    const double scale = longest_side / static_cast<double>(std::max(width, height));
    const bool resamples = scale < 0.8 && channels() != 0 && jpeg_parameters().isNull() && !has_matte();
    if (const std::optional<std::string> old = resamples ? std::nullopt : jpeg()) {
      const std::string smaller =
          recode_jpeg(*old, {.quality = quality, .keep = Recoding::Keep::pixels}).jpeg;
      if (smaller.size() < stored->size()) replace(smaller, jpeg_parameters());
      return;
    }

    const std::optional<std::string> samples = channels() != 0 ? data_at(stream_, qpdf_dl_all) : std::nullopt;
    if (!samples || samples->size() != width * height * channels()) return;
    // Screenshots and drawings pack well without loss, and JPEG would smear them.
    constexpr std::size_t kDrawingsPackBy = 8;
    if (!is_jpeg() && stored->size() < samples->size() / kDrawingsPackBy) return;
    Pixels pixels{width, height, channels(), *samples};
    std::string fewer;
    if (resamples) pixels = averaged(pixels, scale, fewer);
    const std::string smaller = encode_jpeg(pixels, quality);
    if (smaller.size() >= stored->size()) return;
    replace(smaller, Object::newNull());
    facts_.replaceKey("/Width", Object::newInteger(static_cast<long long>(pixels.width)));
    facts_.replaceKey("/Height", Object::newInteger(static_cast<long long>(pixels.height)));
  }

 private:
  std::vector<Object> filters() { return listed(facts_.getKey("/Filter")); }

  Object jpeg_parameters() {
    const std::vector<Object> each = listed(facts_.getKey("/DecodeParms"));
    const bool decides_colour =
        is_jpeg() && !each.empty() && !lookup(each.back(), {"/ColorTransform"}).isNull();
    return decides_colour ? each.back() : Object::newNull();
  }

  std::size_t number(const char* key) {
    unsigned value = 0;
    facts_.getKey(key).getValueAsUInt(value);
    return value;
  }

  // Its mask must then stay the same size as it.
  bool has_matte() {
    Object mask = facts_.getKey("/SMask");
    return mask.isStream() && mask.getDict().hasKey("/Matte");
  }

  // 0 unless it is 8-bit grey or RGB, whose samples can be averaged.
  std::size_t channels() {
    std::vector<Object> space = listed(facts_.getKey("/ColorSpace"));
    if (space.empty() || number("/BitsPerComponent") != 8) return 0;
    if (space[0].isNameAndEquals("/DeviceGray") || space[0].isNameAndEquals("/CalGray")) return 1;
    if (space[0].isNameAndEquals("/DeviceRGB") || space[0].isNameAndEquals("/CalRGB")) return 3;
    unsigned count = 0;
    if (space[0].isNameAndEquals("/ICCBased") && space.back().isStream()) {
      space.back().getDict().getKey("/N").getValueAsUInt(count);
    }
    return count == 1 || count == 3 ? count : 0;
  }

  // The JPEG file, out of whatever other encodings were put around it.
  std::optional<std::string> jpeg() {
    std::optional<std::string> bytes = is_jpeg() ? data_at(stream_, qpdf_dl_none) : std::nullopt;
    if (bytes && filters().size() > 1) {
      std::vector<Object> outer = filters();
      outer.pop_back();
      std::vector<Object> parameters = listed(facts_.getKey("/DecodeParms"));
      parameters.resize(outer.size(), Object::newNull());
      Pdf aside;
      Object wrapped = aside.newStream();
      wrapped.replaceStreamData(*bytes, Object::newArray(outer), Object::newArray(parameters));
      bytes = data_at(wrapped, qpdf_dl_specialized);
    }
    return bytes;
  }

  void replace(const std::string& jpeg, const Object& parameters) {
    stream_.replaceStreamData(jpeg, Object::newName("/DCTDecode"), parameters);
  }

  // Each new pixel is the mean of the area that it covers.
  static Pixels averaged(const Pixels& from, double scale, std::string& samples) {
    const auto scaled = [&](std::size_t side) {
      return std::max<std::size_t>(std::lround(static_cast<double>(side) * scale), 1);
    };
    const std::size_t width = scaled(from.width);
    const std::size_t height = scaled(from.height);
    // On a line of old × fresh units, an old pixel is `fresh` units long and a new one `old`.
    const auto each_overlap = [](std::size_t index, std::size_t old, std::size_t fresh, const auto& add) {
      for (std::size_t at = index * old; at < (index + 1) * old;) {
        const std::size_t end = std::min((at / fresh + 1) * fresh, (index + 1) * old);
        add(at / fresh, static_cast<float>(end - at) / static_cast<float>(old));
        at = end;
      }
    };
    std::vector<float> row(from.width * from.channels);
    for (std::size_t y = 0; y < height; ++y) {
      std::ranges::fill(row, 0);
      each_overlap(y, from.height, height, [&](std::size_t line, float share) {
        const auto* old = reinterpret_cast<const unsigned char*>(from.samples.data()) + line * row.size();
        for (std::size_t at = 0; at < row.size(); ++at) row[at] += share * static_cast<float>(old[at]);
      });
      for (std::size_t x = 0; x < width; ++x) {
        std::array<float, 3> sums{};
        each_overlap(x, from.width, width, [&](std::size_t column, float share) {
          for (std::size_t channel = 0; channel < from.channels; ++channel)
            sums[channel] += share * row[column * from.channels + channel];
        });
        for (std::size_t channel = 0; channel < from.channels; ++channel)
          samples += static_cast<char>(std::lround(sums[channel]));
      }
    }
    return {width, height, from.channels, samples};
  }

  Object stream_;
  Object facts_;
};

}  // namespace

void compress_pdf(const Work& work, const Input& input) {
  constexpr double kPointsAnInch = 72;
  Pdf pdf(input.bytes);
  // Each image once, with the largest page that shows it.
  std::map<QPDFObjGen, double> inches;
  for (Page& page : pdf.pages()) {
    page.forEachImage(true, [&](Object& image, Object& /*names*/, const std::string& /*name*/) {
      double& most = inches[image.getObjGen()];
      most = std::max(most, longest_side(page) / kPointsAnInch);
    });
  }
  std::size_t done = 0;
  std::size_t unreadable = 0;
  for (const auto& [id, side] : inches) {
    try {
      Embedded(pdf.getObject(id))
          .shrink(side * static_cast<double>(work.options.dpi), static_cast<int>(work.options.quality));
    } catch (const Failure&) {
      ++unreadable;
    }
    report_progress("image", ++done, inches.size());
  }
  if (unreadable > 0) note(input.source, fmt::format("Damaged images are left as they are: {}.", unreadable));
  work.write_smaller(input, pdf.save());
}

void strip_pdf(const Work& work, const Input& input) {
  Pdf pdf(input.bytes);
  pdf.getTrailer().removeKey("/Info");
  // An encrypted file's key is made from its id.
  if (!pdf.isEncrypted()) pdf.getTrailer().removeKey("/ID");
  for (Object& object : pdf.getAllObjects()) {
    Object facts = object.isStream() ? object.getDict() : object;
    if (!facts.isDictionary()) continue;
    for (const char* key : {"/Metadata", "/PieceInfo", "/LastModified"}) facts.removeKey(key);
    if (object.isImage()) Embedded(object).strip();
  }
  for (Page& page : pdf.pages()) {
    for (QPDFAnnotationObjectHelper& annotation : page.getAnnotations()) {
      // On a comment, /T is its author. On a form field it is the field's name.
      if (annotation.getSubtype() == "/Widget") continue;
      for (const char* key : {"/T", "/M", "/CreationDate"}) annotation.getObjectHandle().removeKey(key);
    }
  }
  if (!lookup(pdf.getRoot(), {"/Names", "/EmbeddedFiles"}).isNull()) {
    note(input.source, "Its attachments keep their own metadata.");
  }
  pdf.save(work.job.results / input.source.name);
}

}  // namespace deskgate::platform::filetools
