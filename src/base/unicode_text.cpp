// The part of text.h that needs ICU's tables, apart so that the `deskgate` command does not link them.
#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace deskgate {
namespace {

// Indentation up to this deep, and this many accents on a letter, are ordinary text.
constexpr std::size_t kMostSpaces = 8;
constexpr std::size_t kMostMarks = 3;
// Blanks of several kinds in turn pad as well as one kind does. After this many turns, the rest is counted.
constexpr std::size_t kMostBlankRuns = 6;
constexpr char32_t kBlankBraille = U'\u2800';

bool has_category(char32_t point, std::uint32_t mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(point)) & mask) != 0;
}

bool is_hidden(char32_t point) {
  return (point != ' ' && has_category(point, U_GC_C_MASK | U_GC_Z_MASK)) || point == kBlankBraille ||
         u_hasBinaryProperty(static_cast<UChar32>(point), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

std::string escape(char32_t point, std::size_t count) {
  if (point == ' ') return fmt::format("⟨{} spaces⟩", count);
  const std::string name = point == '\n'   ? "\\n"
                           : point == '\t' ? "\\t"
                           : point == '\r' ? "\\r"
                                           : fmt::format("\\u{:04X}", static_cast<std::uint32_t>(point));
  return count == 1 ? fmt::format("⟨{}⟩", name) : fmt::format("⟨{} × {}⟩", count, name);
}

bool is_blank(char32_t point) {
  return point == ' ' || is_hidden(point);
}

std::string summary(std::u32string_view blanks) {
  const auto newlines = std::ranges::count(blanks, U'\n');
  return fmt::format("⟨{} invisible characters{}⟩", blanks.size(),
                     newlines > 0 ? fmt::format(", with {} × \\n", newlines) : "");
}

}  // namespace

std::string visible(std::string_view text, Lines lines) {
  const std::u32string points = utf8::decode(text);
  std::string shown;
  std::size_t marks = 0;
  std::size_t blank_runs = 0;
  for (std::u32string_view rest = points; !rest.empty();) {
    const char32_t point = rest.front();
    std::u32string_view run = rest.substr(0, rest.find_first_not_of(point));
    marks = has_category(point, U_GC_M_MASK) ? marks + run.size() : 0;
    blank_runs = is_blank(point) ? blank_runs + 1 : 0;
    if (blank_runs > kMostBlankRuns) {
      run = {rest.begin(), std::ranges::find_if_not(rest, is_blank)};
      shown += summary(run);
    } else if (is_hidden(point) || point == U'⟨' || marks > kMostMarks ||
               (point == ' ' && run.size() > kMostSpaces)) {
      shown += escape(point, run.size());
    } else {
      shown += utf8::encode(run);
    }
    rest.remove_prefix(run.size());
    if (lines == Lines::many && !rest.empty() && run.find('\n') != std::u32string_view::npos) shown += '\n';
  }
  return shown;
}

std::string fold(std::string_view text) {
  std::string folded;
  return icu::UnicodeString::fromUTF8(text).foldCase().toUTF8String(folded);
}

}  // namespace deskgate
