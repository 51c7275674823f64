#include "base/text.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/utf8.h"

namespace deskgate {
namespace {

// Indentation up to this deep, and this many accents on a letter, are ordinary text.
constexpr std::size_t kMostSpaces = 8;
constexpr std::size_t kMostMarks = 3;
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

}  // namespace

std::string visible(std::string_view text, Lines lines) {
  const std::u32string points = utf8::decode(text);
  std::string shown;
  std::size_t marks = 0;
  for (std::size_t at = 0; at < points.size();) {
    const char32_t point = points[at];
    const std::size_t run = std::min(points.find_first_not_of(point, at), points.size()) - at;
    marks = has_category(point, U_GC_M_MASK) ? marks + run : 0;
    if (is_hidden(point) || point == U'⟨' || marks > kMostMarks || (point == ' ' && run > kMostSpaces)) {
      shown += escape(point, run);
    } else {
      shown += utf8::encode(std::u32string_view(points).substr(at, run));
    }
    at += run;
    if (point == '\n' && lines == Lines::many && at < points.size()) shown += '\n';
  }
  return shown;
}

std::string fold(std::string_view text) {
  std::string folded;
  return icu::UnicodeString::fromUTF8(text).foldCase().toUTF8String(folded);
}

std::string shorten(std::string_view text, std::size_t limit) {
  const std::string_view kept = utf8::prefix(text, limit);
  return std::string(kept) + (kept.size() < text.size() ? "…" : "");
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

bool is_word(std::string_view text, std::string_view also) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           also.find(byte) != std::string_view::npos;
  });
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace deskgate
