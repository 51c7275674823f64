#include "base/utf8.h"

#include <unicode/utf8.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace deskgate::utf8 {
namespace {

// Steps over one sequence. An invalid one is negative.
UChar32 next(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 point = 0;
  U8_NEXT(bytes, at, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
  return point;
}

// Most large texts are base64 or nearly all ASCII, which is passed over a word at a time.
std::size_t after_ascii(std::string_view text, std::size_t at) {
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, &text[at], sizeof word);
    if ((word & 0x8080'8080'8080'8080) != 0) break;
  }
  return at;
}

}  // namespace

std::u32string decode(std::string_view text) {
  std::u32string points;
  for (std::size_t at = 0; at < text.size();) {
    const UChar32 point = next(text, at);
    points += point < 0 ? U'\uFFFD' : static_cast<char32_t>(point);
  }
  return points;
}

void append(std::string& text, char32_t point) {
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, point);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

std::string encode(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) append(text, point);
  return text;
}

std::string scrub(std::string text) {
  for (std::size_t at = 0; (at = after_ascii(text, at)) < text.size();) {
    if (next(text, at) < 0) return encode(decode(text));
  }
  return text;
}

std::size_t length(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++count) next(text, at);
  return count;
}

std::string_view prefix(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; at < text.size() && count > 0; --count) next(text, at);
  return text.substr(0, at);
}

}  // namespace deskgate::utf8
