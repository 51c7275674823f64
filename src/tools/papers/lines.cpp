#include "tools/papers/lines.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <span>

#include "base/pattern.h"
#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::tools::papers {
namespace {

constexpr std::size_t kLongestLine = 2000;
constexpr std::size_t kMostLabels = 200;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

const icu::Normalizer2& composer() {
  UErrorCode status = U_ZERO_ERROR;
  return *icu::Normalizer2::getNFCInstance(status);
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return composer().normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
}

// The usual form of a full-width character.
char32_t narrow(UChar32 wide) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString usual;
  icu::Normalizer2::getNFKCInstance(status)->getRawDecomposition(wide, usual);
  return static_cast<char32_t>(usual.char32At(0));
}

char32_t plain_point(char32_t given) {
  const auto point = static_cast<UChar32>(given);
  if (u_charType(point) == U_SPACE_SEPARATOR) return ' ';
  if (u_hasBinaryProperty(point, UCHAR_DASH) != 0) return '-';
  if (given == U'’') return '\'';
  if (u_getIntPropertyValue(point, UCHAR_DECOMPOSITION_TYPE) == U_DT_WIDE) return plain_point(narrow(point));
  icu::UnicodeString parts;
  const bool accented =
      u_isUAlphabetic(point) != 0 && composer().getDecomposition(point, parts) != 0 && parts[0] < 0x80;
  return static_cast<char32_t>(u_tolower(accented ? parts[0] : point));
}

// The cell of `line` that shares the most columns with `cell` of `above`. In a sheet, the one in its place.
std::string_view cell_under(std::string_view cell, const Line& above, const Line& line) {
  constexpr std::ptrdiff_t kSlack = 4;
  const auto tabs_before = [](std::string_view part, const Line& in) {
    return std::count(std::string_view(in.plain).begin(), part.begin(), '\t');
  };
  const auto start = static_cast<std::ptrdiff_t>(column_of(cell, above));
  std::string_view best;
  std::ptrdiff_t most = -kSlack;
  for (const std::string_view other : cells_of(line.plain)) {
    if (tabs_before(cell, above) != tabs_before(other, line)) continue;
    if (tabs_before(cell, above) > 0) return other;
    const auto begins = static_cast<std::ptrdiff_t>(column_of(other, line));
    const std::ptrdiff_t shared =
        std::min(start + std::ssize(cell), begins + std::ssize(other)) - std::max(start, begins);
    if (shared > most) std::tie(best, most) = std::pair(other, shared);
  }
  return best;
}

}  // namespace

std::string plain(std::string_view text) {
  if (is_ascii(text)) {
    std::string lower(text);
    for (char& letter : lower)
      letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    return lower;
  }
  std::u32string points = utf8::decode(composed(text));
  std::ranges::transform(points, points.begin(), plain_point);
  return utf8::encode(points);
}

std::size_t column_of(std::string_view part, const Line& line) {
  return utf8::length({std::string_view(line.plain).begin(), part.begin()});
}

std::string Line::original_of(std::string_view part) const {
  const std::string_view rest =
      std::string_view(original).substr(utf8::prefix(original, column_of(part, *this)).size());
  return std::string(utf8::prefix(rest, utf8::length(part)));
}

std::vector<Line> lines_of(std::string_view text) {
  static const RE2 kLine(R"([^\n\f]+)");
  std::vector<Line> lines;
  for (const std::string_view line : matches(text, kLine)) {
    if (trim(line).empty()) continue;
    const std::string original = composed(utf8::prefix(line, kLongestLine));
    lines.push_back({original, plain(original)});
  }
  return lines;
}

std::vector<std::string_view> cells_of(std::string_view line) {
  static const RE2 kCell(R"(\S+(?: \S+)*)");
  return matches(line, kCell);
}

std::vector<Label> labels_in(const std::vector<Line>& lines, Term term, std::size_t depth) {
  std::vector<Label> labels;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Line& line = lines[at];
    for (const std::string_view text : matches(line.plain, pattern(term))) {
      if (labels.size() == kMostLabels) return labels;
      const std::vector<std::string_view> cells = cells_of(line.plain);
      const std::string_view cell =
          *std::ranges::find_if(cells, [&](std::string_view one) { return one.end() > text.begin(); });
      Label label{.line = &line,
                  .before = {cell.begin(), text.begin()},
                  .text = text,
                  .after = {text.end(), std::string_view(line.plain).end()}};
      for (const Line& next : std::span(lines).subspan(at + 1, std::min(depth, lines.size() - at - 1))) {
        const std::string_view under = cell_under(cell, line, next);
        if (!under.empty()) label.below.push_back({&next, under});
      }
      labels.push_back(std::move(label));
    }
  }
  return labels;
}

std::string name_from(std::string_view text) {
  static const RE2 kWord(R"([^\s\pZ\pC]+)");
  static const RE2 kDigit(R"(\pN)");
  static const RE2 kName(R"([^\pL\pN]*(.*\pL(?:.*[\pL\pN.)])?\.?)[^\pL\pN]*)");
  static const RE2 kDivider(R"([\p{Pd}|·•])");
  constexpr std::size_t kMostDigits = 3;
  constexpr std::size_t kLongest = 60;
  std::string words;
  for (const std::string_view word : matches(text.substr(0, kLongestLine), kWord)) {
    const std::string longer = words.empty() ? std::string(word) : words + " " + std::string(word);
    const bool fits = matches(longer, kDigit).size() <= kMostDigits && utf8::length(longer) <= kLongest;
    if (!words.empty() && (!fits || full_match(word, kDivider))) break;
    if (fits) words = longer;
  }
  std::string name;
  full_match(words, kName, &name);
  return name;
}

}  // namespace deskgate::tools::papers
