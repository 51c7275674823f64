
#include <algorithm>

#include "base/failure.h"
#include "base/pattern.h"
#include "platform/linux/extract/limits.h"
#include "platform/linux/reader/programs.h"

namespace deskgate::platform {
namespace {

std::ptrdiff_t signs_in(std::string_view text) {
  return std::ranges::count_if(text, [](char sign) { return static_cast<unsigned char>(sign) > ' '; });
}

// Factur-X and ZUGFeRD attach the invoice as XML, under one of a few names.
std::string invoice_data(const Programs& programs, const Descriptor& file) {
  static const RE2 kAttachment(R"((?im)^(\d+): (?:factur-x|zugferd-invoice|xrechnung)\.xml$)");
  std::string number;
  if (!holds(file, "/EmbeddedFile") ||
      !partial_match(programs.run({"pdfdetach", "-list", "/dev/stdin"}, file).output, kAttachment, &number))
    return "";
  const Outcome xml = programs.run({"pdfdetach", "-save", number, "-o", "/dev/stdout", "/dev/stdin"}, file);
  const Outcome data = programs.run({programs.extractor, "xml"}, memory_file(xml.output));
  // With damaged data, the pages still count.
  return data.status == 0 ? data.output : "";
}

}  // namespace

papers::Document read_pdf(const Programs& programs, const Descriptor& file) {
  // A scanner's stamp or a page number is not the page's text.
  constexpr std::ptrdiff_t kFewestSigns = 50;
  const std::string text = programs.output_of(
      {"pdftotext", "-layout", "-l", std::to_string(kMostPages + 1), "/dev/stdin", "-"}, file, "PDF");
  if (std::ranges::count(text, '\f') > kMostPages)
    fail(Code::failed, "The file has more than {} pages.", kMostPages);

  papers::Document document{.data = invoice_data(programs, file)};
  std::optional<bool> has_pictures;
  int scans = 0;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    std::string page(rest.substr(0, rest.find('\f')));
    rest.remove_prefix(std::min(page.size() + 1, rest.size()));
    if (signs_in(page) < kFewestSigns && !has_pictures)
      has_pictures = signs_in(text) == 0 || holds(file, "/BitsPerComponent") || holds(file, "/ImageMask") ||
                     holds(file, "/JPXDecode");
    if (signs_in(page) < kFewestSigns && *has_pictures && ++scans <= programs.most_scanned_pages()) {
      const std::string which = std::to_string(number);
      std::string scanned = read_scan(
          programs, programs.output_of({"pdftoppm", "-gray", "-jpeg", "-jpegopt", "quality=95", "-f", which,
                                        "-l", which, "-scale-to", "3000", "/dev/stdin"},
                                       file, "PDF"));
      if (signs_in(scanned) > signs_in(page))
        std::tie(page, document.scanned) = std::pair(std::move(scanned), true);
    }
    document.text += number > 1 ? "\n" + page : page;
  }
  document.left_out = programs.left_out_of(scans);
  return document;
}

}  // namespace deskgate::platform
