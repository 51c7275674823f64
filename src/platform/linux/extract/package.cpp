// The formats that are a ZIP file of XML.
#include <archive.h>
#include <archive_entry.h>
#include <libxml/uri.h>

#include <array>
#include <filesystem>

#include "base/failure.h"
#include "base/pattern.h"
#include "base/text.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/limits.h"
#include "platform/linux/extract/xml.h"

namespace deskgate::platform::formats {
namespace {

// Pictures and fonts stay packed.
Parts unpack(std::string_view bytes) {
  static const RE2 kWanted(R"((?i).*\.(?:xml|rels|opf|x?html?))");
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
  const auto check = [](la_ssize_t status) {
    if (status < 0) fail(Code::failed, "The file is damaged: it cannot be unpacked.");
    return status;
  };
  archive_read_support_format_zip(zip.get());
  check(archive_read_open_memory(zip.get(), bytes.data(), bytes.size()));
  Parts parts;
  std::size_t unpacked = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
    check(status == ARCHIVE_WARN ? 0 : status);
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr || !full_match(name, kWanted)) continue;
    if (archive_entry_is_encrypted(entry) != 0) fail(Code::failed, "{}", kEncrypted);
    std::string& part = parts[name];
    std::array<char, std::size_t{64} * 1024> block{};
    while (const auto size =
               static_cast<std::size_t>(check(archive_read_data(zip.get(), block.data(), block.size())))) {
      unpacked += size;
      if (unpacked > kMostUnpackedBytes)
        fail(Code::failed, "The file unpacks to more than {} MB.", kMostUnpackedBytes / 1'000'000);
      part.append(block.data(), size);
    }
  }
  return parts;
}

std::string beside(const std::string& part, const std::string& relative) {
  return (std::filesystem::path(part).parent_path() / relative).lexically_normal().relative_path();
}

std::size_t count_in(Node node, std::string_view attribute) {
  return std::max(std::strtoul(node.attribute(attribute).c_str(), nullptr, 10), 1UL);
}

std::string prose_of(Node node, bool loose_text);

// An ODF cell shows its value in the local way, and holds it in one way.
std::string cell_text(Node cell, bool loose_text) {
  for (const char* attribute : {"date-value", "value"}) {
    if (std::string value = cell.attribute(attribute);
        !value.empty() && cell.attribute("value-type") != "percentage") {
      return value + (cell.attribute("currency").empty() ? "" : " " + cell.attribute("currency"));
    }
  }
  return prose_of(cell, loose_text);
}

std::string row_text(Node row, bool loose_text) {
  Sheet sheet;
  std::size_t column = 0;
  for (const Node cell : row.children()) {
    if (cell.name() != "tc" && !cell.name().ends_with("table-cell")) continue;
    const std::string value = cell_text(cell, loose_text);
    const std::size_t end = column + count_in(cell, "number-columns-repeated");
    for (; !trim(value).empty() && column < end; ++column) sheet.put(column, value);
    column = end;
  }
  sheet.end_row(count_in(row, "number-rows-repeated"));
  return sheet.text;
}

// Word, PowerPoint and ODF have paragraphs and tables alike. Only ODF has text outside <t>.
std::string prose_of(Node node, bool loose_text) {
  const std::string_view name = node.name();
  if (name == "t" || (loose_text && node.is_text())) return node.text();
  if (name == "tr" || name == "table-row") return row_text(node, loose_text);
  if (name == "tab") return "\t";
  if (name == "br" || name == "cr" || name == "line-break") return "\n";
  if (name == "noBreakHyphen") return "-";
  std::string text(name == "s" ? std::min<std::size_t>(count_in(node, "c"), 1000) : 0, ' ');
  // Tab stops, a second copy for old readers, and deleted text.
  if (name == "pPr" || name == "Fallback" || name == "tracked-changes" || name == "moveFrom") return text;
  for (const Node child : node.children()) {
    text += prose_of(child, loose_text);
    check_size(text.size());
  }
  return name == "p" || name == "h" ? text + '\n' : text;
}

std::string word_text(const Parts& parts) {
  std::string text;
  for (const std::string_view start :
       {"word/header", "word/document", "word/footnotes", "word/endnotes", "word/footer"}) {
    for (const auto& [name, xml] : parts) {
      if (name.starts_with(start)) text += prose_of(Tree::of_xml(xml).root(), false);
    }
  }
  return text;
}

std::string slides_text(const Parts& parts) {
  const std::string main = "ppt/presentation.xml";
  auto slides = relationships_of(parts, main);
  const Tree presentation = Tree::of_xml(parts.at(main));
  std::string text;
  for (const Node slide : presentation.root().all("sldId")) {
    text += prose_of(Tree::of_xml(part_named(parts, slides[slide.attribute("id")])).root(), false) + '\n';
    check_size(text.size());
  }
  return text;
}

std::string open_document_text(const Parts& parts) {
  const auto manifest = parts.find("META-INF/manifest.xml");
  if (manifest != parts.end() && manifest->second.find("encryption-data") != std::string::npos)
    fail(Code::failed, "{}", kEncrypted);
  const Tree content = Tree::of_xml(part_named(parts, "content.xml"));
  std::string text;
  for (const Node body : content.root().all("body")) text += prose_of(body, true);
  return text;
}

std::string book_text(const Parts& parts) {
  const auto locks = parts.find("META-INF/encryption.xml");
  if (locks != parts.end() && locks->second.find("html") != std::string::npos)
    fail(Code::failed, "The book is encrypted.");
  const Tree container = Tree::of_xml(parts.at("META-INF/container.xml"));
  const std::string name = container.root().all("rootfile").at(0).attribute("full-path");
  const Tree book = Tree::of_xml(part_named(parts, name));
  std::map<std::string, std::string> files;
  for (const Node item : book.root().all("item")) {
    std::string link = item.attribute("href");
    files[item.attribute("id")] = beside(name, xmlURIUnescapeString(link.c_str(), 0, link.data()));
  }
  std::string text;
  for (const Node item : book.root().all("itemref")) {
    if (const auto chapter = parts.find(files[item.attribute("idref")]); chapter != parts.end())
      text += html_text(chapter->second);
    check_size(text.size());
  }
  return text;
}

}  // namespace

const std::string& part_named(const Parts& parts, const std::string& name) {
  const auto found = parts.find(name);
  if (found == parts.end()) fail(Code::failed, "The file is damaged: a part of it is missing.");
  return found->second;
}

std::map<std::string, std::string> relationships_of(const Parts& parts, const std::string& name) {
  const Tree list = Tree::of_xml(
      part_named(parts, beside(name, "_rels/" + std::filesystem::path(name).filename().string() + ".rels")));
  std::map<std::string, std::string> targets;
  for (const Node one : list.root().all("Relationship"))
    targets[one.attribute("Id")] = beside(name, one.attribute("Target"));
  return targets;
}

std::string package_text(std::string_view bytes) {
  const Parts parts = unpack(bytes);
  if (parts.contains("word/document.xml") || parts.contains("word/document2.xml")) return word_text(parts);
  if (parts.contains("xl/workbook.xml")) return workbook_text(parts);
  if (parts.contains("ppt/presentation.xml")) return slides_text(parts);
  if (parts.contains("META-INF/container.xml")) return book_text(parts);
  if (parts.contains("content.xml") || parts.contains("META-INF/manifest.xml"))
    return open_document_text(parts);
  fail(Code::failed, "The file is an archive, and no document.");
}

}  // namespace deskgate::platform::formats
