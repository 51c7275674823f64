#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"

namespace deskgate {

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
