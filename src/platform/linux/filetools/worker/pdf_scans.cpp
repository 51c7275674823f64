// The tools for pages that are pictures: making them, and reading them.
#include <fmt/ranges.h>
#include <zlib.h>

#include <atomic>
#include <qpdf/QUtil.hh>
#include <sstream>

#include "base/text.h"
#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/pdf.h"
#include "platform/linux/filetools/worker/tools.h"
#include "platform/linux/filetools/worker/vips.h"
#include "tools/filetools/names.h"
#include "tools/filetools/parallel.h"

namespace deskgate::platform::filetools {
namespace {

// An image as a PDF holds it. Its data waits in a file, since there may be more than fits in memory.
struct Sheet {
  JpegHeader header;
  const char* filter = "/DCTDecode";
  std::filesystem::path data;
};

Sheet kept(const Work& work, Sheet sheet, std::string_view data) {
  static std::atomic<int> sheets = 0;
  sheet.data = work.job.scratch / fmt::format("sheet-{}", ++sheets);
  write_file(sheet.data, data);
  return sheet;
}

// Its pixels go in as they are, and its place and camera stay out.
Sheet sheet_of_jpeg(const Work& work, std::string_view jpeg) {
  return kept(work, {read_jpeg_header(jpeg)}, recode_jpeg(jpeg, {.keep = Recoding::Keep::pixels}).jpeg);
}

// A PNM file is "P5" for grey or "P6" for RGB, the width, the height and 255, and then the samples.
Sheet sheet_of_pnm(const Work& work, std::string_view pnm) {
  Sheet sheet{.header = {.channels = pnm.starts_with("P5") ? 1U : 3U}, .filter = "/FlateDecode"};
  std::istringstream(std::string(pnm.substr(2, 64))) >> sheet.header.width >> sheet.header.height;
  const std::size_t size = sheet.header.width * sheet.header.height * sheet.header.channels;
  if (size == 0 || size > pnm.size()) damaged("image");
  uLongf packed_size = compressBound(size);
  std::string packed(packed_size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &packed_size,
               reinterpret_cast<const Bytef*>(pnm.end() - size), size) != Z_OK) {
    throw std::bad_alloc();
  }
  return kept(work, sheet, std::string_view(packed).substr(0, packed_size));
}

std::vector<Sheet> sheets_of(const Work& work, const Input& input) {
  const Format format = input.format();
  if (format == Format::jpeg) return {sheet_of_jpeg(work, input.bytes)};
  if (format == Format::heic || format == Format::avif || format == Format::webp) {
    return {sheet_of_jpeg(work, render(work, input, {.extension = ".jpg", .saving = "Q=90,background=255"}))};
  }
  const ImageHeader header = read_image_header(work, input);
  std::vector<Sheet> sheets;
  while (sheets.size() < header.frames) {
    const Rendering lossless{.extension = ".pnm",
                             .saving = "background=255,strip",
                             .frame = sheets.size(),
                             .to_srgb = header.has_profile};
    sheets.push_back(sheet_of_pnm(work, render(work, input, lossless)));
  }
  return sheets;
}

Object image_of(Pdf& pdf, const Sheet& sheet) {
  const JpegHeader& header = sheet.header;
  const char* space = header.channels == 1   ? "/DeviceGray"
                      : header.channels == 3 ? "/DeviceRGB"
                                             : "/DeviceCMYK";
  Object image = pdf.newStream();
  image.replaceDict(Object::parse(fmt::format(
      "<< /Type /XObject /Subtype /Image /Width {} /Height {} /BitsPerComponent 8 /ColorSpace {} {} >>",
      header.width, header.height, space, header.inverted ? "/Decode [1 0 1 0 1 0 1 0]" : "")));
  image.replaceStreamData(QUtil::file_provider(sheet.data), Object::newName(sheet.filter), Object::newNull());
  image.setFilterOnWrite(false);
  if (!header.profile.empty()) {
    Object profile = pdf.newStream(header.profile);
    profile.getDict().replaceKey("/N", Object::newInteger(static_cast<long long>(header.channels)));
    profile.getDict().replaceKey("/Alternate", Object::newName(space));
    image.getDict().replaceKey("/ColorSpace", Object::newArray({Object::newName("/ICCBased"), profile}));
  }
  return image;
}

void add_page(Pdf& pdf, const Sheet& sheet, const std::string& page_size) {
  // By EXIF orientation, the matrix that turns the unit square upright.
  constexpr std::array kUpright{"1 0 0 1 0 0",   "-1 0 0 1 1 0", "-1 0 0 -1 1 1", "1 0 0 -1 0 1",
                                "0 -1 -1 0 1 1", "0 -1 1 0 0 1", "0 1 1 0 0 0",   "0 1 -1 0 1 0"};
  auto width = static_cast<double>(sheet.header.width);
  auto height = static_cast<double>(sheet.header.height);
  if (sheet.header.orientation > 4) std::swap(width, height);
  auto [across, down] = page_size == "letter" ? std::pair(612.0, 792.0) : std::pair(595.28, 841.89);
  if (width > height) std::swap(across, down);
  const double scale = std::min(across / width, down / height);
  width *= scale;
  height *= scale;
  if (page_size == "image") std::tie(across, down) = std::pair(width, height);

  Object page = Object::parse(fmt::format(
      "<< /Type /Page /MediaBox [0 0 {:.2f} {:.2f}] /Resources << /XObject << >> >> >>", across, down));
  lookup(page, {"/Resources", "/XObject"}).replaceKey("/Picture", image_of(pdf, sheet));
  page.replaceKey("/Contents",
                  pdf.newStream(fmt::format("{:.2f} 0 0 {:.2f} {:.2f} {:.2f} cm {} cm /Picture Do\n", width,
                                            height, (across - width) / 2, (down - height) / 2,
                                            kUpright.at(sheet.header.orientation - 1))));
  pdf.addPage(pdf.makeIndirectObject(page), false);
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string language_for(const Work& work) {
  std::vector<std::string> installed = split(work.run({"tesseract", "--list-langs"}).output, '\n');
  std::erase_if(installed, [](const std::string& line) { return !is_word(line, "_") || line == "osd"; });
  std::vector<std::string> wanted = split(work.options.language.value_or("eng+deu+fra+spa+nld"), '+');
  const std::size_t missing = std::erase_if(
      wanted, [&](const std::string& code) { return std::ranges::count(installed, code) == 0; });
  if (wanted.empty() || (missing > 0 && work.options.language)) {
    fail(Code::invalid_params, "`language` must be among those that Tesseract has installed: {}.",
         fmt::join(installed, ", "));
  }
  return fmt::to_string(fmt::join(wanted, "+"));
}

std::string output_of(const Outcome& outcome) {
  if (outcome.status != 0)
    fail(Code::failed, "One of its pages could not be read (status {}).", outcome.status);
  return outcome.output;
}

// A page with no text, or a picture with no more than a scanner's stamp.
bool is_scan(Page& page, std::string_view text) {
  constexpr std::size_t kLongestStamp = 100;
  bool has_image = false;
  page.forEachImage(
      true, [&](Object& /*image*/, Object& /*names*/, const std::string& /*name*/) { has_image = true; });
  return trim(text).size() <= (has_image ? kLongestStamp : 0);
}

struct Scan {
  std::size_t page = 0;
  int dpi = 0;
  // A PDF of one page, with nothing but invisible text.
  std::string text_layer;
  bool has_words = false;
};

void read_scan(const Work& work, const Input& input, const std::string& language, Scan& scan) {
  const std::string number = std::to_string(scan.page + 1);
  const std::string dpi = std::to_string(scan.dpi);
  output_of(work.run({"pdftoppm", "-f", number, "-l", number, "-r", dpi, "-gray", "-cropbox",
                      "-hide-annotations", "-singlefile", "/dev/stdin", number},
                     &input.source));
  // Mode 1 also finds out which way up the page is.
  output_of(work.run({"tesseract", number + ".pgm", number, "--dpi", dpi, "--psm", "1", "-l", language, "-c",
                      "textonly_pdf=1", "pdf", "txt"}));
  std::filesystem::remove(work.job.scratch / (number + ".pgm"));
  scan.text_layer = read_file(work.job.scratch / (number + ".pdf"));
  scan.has_words = !trim(read_file(work.job.scratch / (number + ".txt"))).empty();
}

void lay_over(Pdf& pdf, Page& page, const Scan& scan) {
  Pdf layer(scan.text_layer);
  layer.setImmediateCopyFrom(true);
  const Object form = pdf.copyForeignObject(layer.pages().at(0).getFormXObjectForPage());
  Object resources = page.getAttribute("/Resources", true);
  resources = resources.isDictionary() ? resources.shallowCopy() : Object::newDictionary();
  Object forms = resources.getKey("/XObject").isDictionary() ? resources.getKey("/XObject").shallowCopy()
                                                             : Object::newDictionary();
  int suffix = 1;
  const std::string name = resources.getUniqueResourceName("/Text", suffix);
  forms.replaceKey(name, form);
  resources.replaceKey("/XObject", forms);
  page.getObjectHandle().replaceKey("/Resources", resources);
  // In front of the page's own drawing, which may leave the graphics state any way that it likes.
  page.addPageContents(pdf.newStream(page.placeFormXObject(
                           form, name, page.getCropBox().getArrayAsRectangle(), true, true, true)),
                       true);
}

}  // namespace

void images_to_pdf(const Work& work) {
  const std::vector<Source>& sources = work.job.sources;
  std::vector<std::vector<Sheet>> sheets(sources.size());
  std::atomic<std::size_t> done = 0;
  tools::filetools::in_parallel(
      sources.size(), work.job.lanes, {}, [&](std::size_t index, const std::stop_token&) {
        concerning(sources[index], [&] { sheets[index] = sheets_of(work, Input(sources[index])); });
        report_progress("image", ++done, sources.size());
      });
  Pdf pdf;
  for (const std::vector<Sheet>& some : sheets) {
    for (const Sheet& sheet : some) add_page(pdf, sheet, work.options.page_size);
  }
  const std::string name =
      sources.size() == 1 ? tools::filetools::with_ending(sources[0].name, ".pdf") : "Images";
  pdf.save(work.job.results / work.chosen_name(name, ".pdf"));
}

void check_ocr_language(const Work& work) {
  language_for(work);
}

void ocr_pdf(const Work& work, const Input& input) {
  Pdf pdf(input.bytes);
  std::vector<Page> pages = pdf.pages();
  std::vector<std::string> texts =
      split(output_of(work.run({"pdftotext", "/dev/stdin", "-"}, &input.source)), '\f');
  texts.resize(pages.size());
  std::vector<Scan> scans;
  for (std::size_t page = 0; page < pages.size(); ++page) {
    // 300 dpi, unless the page is much larger than A4.
    constexpr double kMostPixelsASide = 5'000;
    const double dpi = std::clamp(kMostPixelsASide * 72 / longest_side(pages[page]), 1.0, 300.0);
    if (is_scan(pages[page], texts[page])) scans.push_back({page, static_cast<int>(dpi)});
  }

  const std::string language = language_for(work);
  std::atomic<std::size_t> done = 0;
  tools::filetools::in_parallel(scans.size(), work.job.lanes, {},
                                [&](std::size_t index, const std::stop_token&) {
                                  read_scan(work, input, language, scans[index]);
                                  report_progress("page", ++done, scans.size());
                                });
  const std::size_t blank = std::erase_if(scans, [](const Scan& scan) { return !scan.has_words; });
  if (blank > 0) note(input.source, fmt::format("No text was found on {}.", count_of(blank, "page")));
  if (scans.empty()) {
    note(input.source, "There is no text to add, so it is copied as it is.");
    return work.write_result(input.source.name, input.bytes);
  }
  for (const Scan& scan : scans) lay_over(pdf, pages[scan.page], scan);
  pdf.save(work.job.results / input.source.name);
}

}  // namespace deskgate::platform::filetools
