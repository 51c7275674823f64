#include "platform/linux/reader/document_reader.h"

#include "base/failure.h"
#include "base/pattern.h"
#include "base/utf8.h"
#include "platform/linux/extract/limits.h"
#include "platform/linux/reader/programs.h"
#include "tools/files/file_types.h"

namespace deskgate::platform {
namespace {

std::string start_of(const Descriptor& file, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(::pread(file.get(), bytes.data(), most, 0), 0));
  return bytes;
}

// A file's name can be wrong, so its first bytes decide.
papers::Document read_by_format(const Programs& programs, const tools::files::HeldFile& file) {
  static const RE2 kPicture(
      R"((?s)^(?:\xff\xd8\xff|\x89PNG|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyp(?:hei|mif1|avif)))",
      RE2::Latin1);
  static const RE2 kPlainText(R"([^\x00-\x08\x0e-\x1f]*)");
  const std::string start = start_of(file.descriptor, 1024);
  const std::string extension = tools::files::extension_of(file.path.filename().native());
  if (start.starts_with("%PDF-") || extension == "pdf") return read_pdf(programs, file.descriptor);
  if (partial_match(start, kPicture) ||
      tools::files::type_of(file.path.native()).type == api::FileType::image) {
    return read_picture(programs, file.descriptor);
  }
  // UTF-8 text needs no parser, and so no child.
  if (extension == "txt" || extension == "md" || extension == "csv") {
    std::string text =
        start_of(file.descriptor, std::min<std::size_t>(file.facts.st_size, kMostTextBytes + 1));
    if (!start.starts_with("{\\rtf") && full_match(text, kPlainText)) return {.text = std::move(text)};
  }
  return {.text = extract(programs, file.descriptor, extension)};
}

}  // namespace

papers::Document DocumentReader::read(const tools::files::HeldFile& file, tools::files::Purpose purpose,
                                      const std::stop_token& stop) {
  static const RE2 kLineEnd("\r\n?");
  if (file.facts.st_size == 0) fail(Code::failed, "The file is empty.");
  if (file.facts.st_size > kMostFileBytes)
    fail(Code::failed, "The file is larger than {} MB.", kMostFileBytes / 1'000'000);
  papers::Document document = read_by_format({extractor_, purpose, stop}, file);
  if (document.text.size() > kMostTextBytes)
    fail(Code::failed, "The file has more than {} MB of text.", kMostTextBytes / 1'000'000);
  if (document.text.starts_with("\ufeff")) document.text.erase(0, std::string_view("\ufeff").size());
  document.text = utf8::scrub(std::move(document.text));
  RE2::GlobalReplace(&document.text, kLineEnd, "\n");
  return document;
}

}  // namespace deskgate::platform
