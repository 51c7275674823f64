// Each format's bytes as UTF-8 text. These run only in deskgate-extract. A Failure never quotes the file.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace deskgate::platform::formats {

// In the named encoding, else in the one that the bytes suggest.
std::string decode(std::string_view bytes, const std::string& encoding = "");

std::string html_text(std::string_view bytes);
std::string html_text_of_utf8(std::string_view html);
// One "Path/To/Element: value" a line, and "Path/To/Element/@attribute: value" after it.
std::string xml_text(std::string_view bytes);
std::string rtf_text(std::string_view bytes);
std::string mail_text(std::string_view bytes);
// DOCX, XLSX, PPTX, ODF and EPUB.
std::string package_text(std::string_view bytes);

// The files of a package, by name.
using Parts = std::map<std::string, std::string>;
const std::string& part_named(const Parts& parts, const std::string& name);
// The part that each relationship of an Office Open XML part leads to, by its id.
std::map<std::string, std::string> relationships_of(const Parts& parts, const std::string& name);

std::string workbook_text(const Parts& parts);

// A sheet's rows, with tabs between cells.
class Sheet {
 public:
  void put(std::size_t column, std::string_view value);
  void end_row(std::size_t repeats = 1);
  std::string text;

 private:
  std::string row_;
  std::size_t column_ = 0;
};

// Throws once a text is past the limit.
void check_size(std::size_t bytes);

}  // namespace deskgate::platform::formats
