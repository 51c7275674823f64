// Other people's programs that deskgate runs on files. It works without them, less what they do.
#pragma once

#include <array>
#include <string_view>

namespace deskgate::platform {

struct Helper {
  // As `deskgate doctor` lists it.
  std::string_view part;
  std::string_view job;
  // Debian's name.
  std::string_view package;
  std::array<std::string_view, 2> programs;
};

inline constexpr std::array kHelpers{
    Helper{"Pictures", "read, resize and convert pictures", "libvips-tools", {"vips", "vipsheader"}},
    Helper{"PDFs", "read the text of PDFs", "poppler-utils", {"pdftotext", "pdftoppm"}},
    Helper{"Scans", "read the text in scans and photos", "tesseract-ocr", {"tesseract"}},
    Helper{"Old Office files", "read .doc and .xls files", "catdoc", {"catdoc", "xls2csv"}},
};

}  // namespace deskgate::platform
