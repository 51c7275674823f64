// The formats that deskgate-extract reads.
#include "fuzz/target.h"
#include "platform/linux/extract/formats.h"

namespace deskgate::fuzz {
namespace {

// The first line names the format.
void read_documents(std::string_view input) try {
  using namespace platform::formats;
  const std::string_view format = first_line(input);
  accepts([&] {
    if (format == "text") decode(input);
    if (format == "html") html_text(input);
    if (format == "xml") xml_text(input);
    if (format == "rtf") rtf_text(input);
    if (format == "mail") mail_text(input);
    if (format == "package") package_text(input);
    if (format != "workbook") return;
    // Unpacked, since hardly any change to an archive passes its checksums.
    Parts parts;
    while (!input.empty()) {
      const std::string name(first_line(input));
      parts[name] = first_line(input);
    }
    workbook_text(parts);
  });
} catch (const std::logic_error&) {
  // A part that is missing, or a number that is none: deskgate-extract reports the file as damaged.
  return;
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_documents)
