// XLSX. A date is a number there, and only its cell's format tells.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/date.h"
#include "base/pattern.h"
#include "base/text.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/xml.h"

namespace deskgate::platform::formats {
namespace {

enum class Style { number, date, money };

Style style_of(int id, std::string code) {
  static const RE2 kLiteral(R"("[^"]*"|\[[^\]]*\]|\\.)");
  static const RE2 kDate("[dyDY]");
  static const RE2 kTwoDecimals(R"(0\.00(?:[^0#%E]|$))");
  RE2::GlobalReplace(&code, kLiteral, "");
  // ECMA-376's built-in formats.
  if ((id >= 14 && id <= 17) || id == 22 || partial_match(code, kDate)) return Style::date;
  const bool money = id == 2 || id == 4 || id == 7 || id == 8 || id == 39 || id == 40 || id == 43 || id == 44;
  return money || partial_match(code, kTwoDecimals) ? Style::money : Style::number;
}

class Workbook {
 public:
  explicit Workbook(const Parts& parts) : parts_(parts), book_(Tree::of_xml(parts.at(kMain))) {
    for (const Node settings : book_.root().all("workbookPr")) {
      if (settings.attribute("date1904") == "1" || settings.attribute("date1904") == "true")
        unix_epoch_ = 24'107;
    }
    if (const auto part = parts.find("xl/sharedStrings.xml"); part != parts.end()) {
      const Tree strings = Tree::of_xml(part->second);
      for (const Node string : strings.root().all("si")) strings_.push_back(runs_of(string));
    }
    if (const auto part = parts.find("xl/styles.xml"); part != parts.end())
      read_styles(Tree::of_xml(part->second).root());
  }

  std::string text() const {
    auto files = relationships_of(parts_, kMain);
    Sheet all;
    for (const Node sheet : book_.root().all("sheet")) {
      all.text += fmt::format("{}[Sheet: {}]\n", all.text.empty() ? "" : "\n", sheet.attribute("name"));
      const Tree cells = Tree::of_xml(part_named(parts_, files[sheet.attribute("id")]));
      for (const Node row : cells.root().all("row")) {
        std::size_t column = 0;
        for (const Node cell : row.all("c")) {
          column = column_of(cell.attribute("r"), column);
          all.put(column++, value_of(cell));
        }
        all.end_row();
      }
    }
    return all.text;
  }

 private:
  static constexpr const char* kMain = "xl/workbook.xml";

  static std::string runs_of(Node node) {
    std::string text;
    for (const Node run : node.all("t")) text += run.text();
    return text;
  }

  // "C7" is 2.
  static std::size_t column_of(const std::string& reference, std::size_t otherwise) {
    std::size_t column = 0;
    for (const char letter : reference.substr(0, 3))
      column = letter >= 'A' ? column * 26 + (letter - 'A' + 1) : column;
    return column > 0 ? column - 1 : otherwise;
  }

  void read_styles(Node styles) {
    std::map<std::string, std::string> codes;
    for (const Node format : styles.all("numFmt"))
      codes[format.attribute("numFmtId")] = format.attribute("formatCode");
    for (const Node list : styles.all("cellXfs")) {
      for (const Node style : list.all("xf")) {
        const std::string id = style.attribute("numFmtId");
        styles_.push_back(style_of(std::atoi(id.c_str()), codes[id]));
      }
    }
  }

  std::string value_of(Node cell) const {
    constexpr double kLastDay = 2'958'465;
    const std::vector<Node> values = cell.all("v");
    if (values.empty()) return runs_of(cell);
    std::string value = values.front().text();
    const std::string type = cell.attribute("t");
    if (type == "s") return strings_.at(std::stoul(value));
    if (type == "b") return value == "1" ? "TRUE" : "FALSE";
    if (value.empty() || (!type.empty() && type != "n")) return value;
    const double number = std::stod(value);
    const std::size_t index = std::strtoul(cell.attribute("s").c_str(), nullptr, 10);
    const Style style = index < styles_.size() ? styles_[index] : Style::number;
    if (style == Style::date && number >= 1 && number < kLastDay) {
      return iso8601(Date(std::chrono::days(std::lround(std::floor(number)) - unix_epoch_))).substr(0, 10);
    }
    if (style == Style::money) return fmt::format("{:.2f}", number);
    // A sheet shows fifteen digits, which hides what binary fractions add.
    return number == std::floor(number) && std::abs(number) < 1e20 ? fmt::format("{:.0f}", number)
                                                                   : fmt::format("{:.15g}", number);
  }

  const Parts& parts_;
  Tree book_;
  // 1 January 1970, as the workbook counts days.
  long unix_epoch_ = 25'569;
  std::vector<std::string> strings_;
  std::vector<Style> styles_;
};

}  // namespace

void Sheet::put(std::size_t column, std::string_view value) {
  std::string cell(trim(value));
  if (cell.empty()) return;
  check_size(row_.size() + cell.size() + column);
  std::ranges::replace_if(
      cell, [](char sign) { return sign == '\t' || sign == '\n' || sign == '\r'; }, ' ');
  if (cell.starts_with('"')) {
    RE2::GlobalReplace(&cell, "\"", "\"\"");
    cell = '"' + cell + '"';
  }
  const std::size_t place = std::max(column, row_.empty() ? 0 : column_ + 1);
  row_.append(place - column_, '\t').append(cell);
  column_ = place;
}

void Sheet::end_row(std::size_t repeats) {
  for (; !row_.empty() && repeats > 0; --repeats) check_size(text.append(row_).append("\n").size());
  row_.clear();
  column_ = 0;
}

std::string workbook_text(const Parts& parts) {
  return Workbook(parts).text();
}

}  // namespace deskgate::platform::formats
