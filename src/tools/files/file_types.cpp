#include "tools/files/file_types.h"

#include <unordered_map>

#include "tools/papers/lines.h"

namespace deskgate::tools::files {

std::string extension_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : papers::plain(name.substr(dot + 1));
}

TypeOfFile type_of(std::string_view name) {
  using enum api::FileType;
  static const auto kTypes = [] {
    const std::initializer_list<std::pair<TypeOfFile, std::string_view>> table{
        {{pdf, true}, "pdf"},
        {{document, true}, "docx, docm, doc, odt, rtf, epub, html, htm, xhtml"},
        {{spreadsheet, true}, "xlsx, xlsm, xls, ods, csv, tsv"},
        {{presentation, true}, "pptx, odp"},
        {{presentation, false}, "ppt"},
        {{text, true}, "txt, text, md, xml, ofx, qfx, sta, mt940, 940"},
        {{email, true}, "eml"},
        {{image, true}, "jpg, jpeg, png, tif, tiff, webp, heic, heif, avif"},
        {{image, false}, "gif, bmp, svg, dng, cr2, nef, arw"},
        {{audio, false}, "mp3, m4a, flac, ogg, opus, wav, aac"},
        {{video, false}, "mp4, m4v, mkv, mov, avi, webm"},
        {{archive, false}, "zip, tar, gz, tgz, bz2, xz, zst, 7z, rar, iso"}};
    std::unordered_map<std::string_view, TypeOfFile> types;
    for (const auto& [type, extensions] : table) {
      for (const std::string_view extension : split_names(extensions)) types.emplace(extension, type);
    }
    return types;
  }();
  const auto found = kTypes.find(extension_of(name));
  return found != kTypes.end() ? found->second : TypeOfFile();
}

}  // namespace deskgate::tools::files
