// deskgate-extract EXTENSION < FILE prints a document's text. With exit code 1 it prints why it cannot, and
// with 2, that a program is missing. The daemon runs it confined.

#include <iostream>
#include <sstream>

#include "base/failure.h"
#include "base/pattern.h"
#include "base/text.h"
#include "platform/linux/confined/confined.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/limits.h"

namespace deskgate::platform::formats {
namespace {

bool has_stream(std::string_view bytes, std::u16string_view name) {
  return bytes.find({reinterpret_cast<const char*>(name.data()), name.size() * 2}) != std::string::npos;
}

// Microsoft's older container, which also wraps the newer formats when they are encrypted.
std::string compound_file_text(std::string_view bytes) {
  if (has_stream(bytes, u"EncryptedPackage")) fail(Code::failed, "{}", kEncrypted);
  const bool sheet = !has_stream(bytes, u"WordDocument");
  const Descriptor input = memory_file(bytes);
  using Command = std::vector<std::string>;
  const Outcome outcome =
      run_confined({.command = sheet ? Command{"xls2csv", "-d", "utf-8", "-c", "\t", "-q", "0", "-b", "\n",
                                               "-f", "%Y-%m-%d", "/dev/stdin"}
                                     : Command{"catdoc", "-d", "utf-8", "-w", "/dev/stdin"},
                    .input = input.get(),
                    .file_bytes = kMostTextBytes + 1},
                   {});
  check_size(outcome.output.size());
  if (fold(outcome.errors).find("encrypted") != std::string::npos) fail(Code::failed, "{}", kEncrypted);
  if (outcome.status != 0 || trim(outcome.output).empty())
    fail(Code::failed, "The file is damaged, or is no Word or Excel document.");
  return outcome.output;
}

std::string text_of(std::string_view bytes, const std::string& extension) {
  // Banks and old programs save HTML, RTF and CSV as .xls and .doc, so those two promise nothing.
  static const RE2 kPackaged("(?:doc|xls|ppt)[xm]|od[tsp]|epub");
  static const RE2 kHtml(R"((?is)^.{0,200}<(?:!doctype html|html|table))", RE2::Latin1);
  static const RE2 kBinary(R"([\x00-\x08\x0e-\x19])");
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) return compound_file_text(bytes);
  if (bytes.starts_with("PK\3\4") || full_match(extension, kPackaged)) return package_text(bytes);
  if (bytes.starts_with("{\\rtf")) return rtf_text(bytes);
  if (extension == "eml") return mail_text(bytes);
  if (extension == "xml") return xml_text(bytes);
  const bool old_office = extension == "xls" || extension == "doc";
  if (extension.ends_with("html") || extension == "htm" || (old_office && partial_match(bytes, kHtml)))
    return html_text(bytes);
  // No encoding takes more than four bytes for one of UTF-8.
  check_size(bytes.size() / 4);
  std::string text = decode(bytes);
  if (partial_match(text.substr(0, 4096), kBinary))
    fail(Code::failed, "The file is damaged, or is of a type that has no text to read.");
  return text;
}

}  // namespace
}  // namespace deskgate::platform::formats

int main(int count, char** arguments) {
  using namespace deskgate;
  try {
    // libarchive gives names in the locale's encoding.
    std::setlocale(LC_CTYPE, "");
    std::ios::sync_with_stdio(false);
    std::ostringstream bytes;
    bytes << std::cin.rdbuf();
    std::cout << platform::formats::text_of(bytes.view(), count > 1 ? arguments[1] : "");
    return 0;
  } catch (const Failure& failure) {
    std::cout << failure.what();
    return failure.code() == Code::failed ? 1 : 2;
  } catch (const std::exception&) {
    std::cout << "The file is damaged, or too complex to read.";
    return 1;
  }
}
