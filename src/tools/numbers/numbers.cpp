#include "tools/numbers/numbers.h"

#include <fmt/core.h>

#include <array>

#include "base/pattern.h"
#include "base/utf8.h"
#include "tools/numbers/finders.h"

namespace deskgate::tools::numbers {
namespace {

constexpr std::ptrdiff_t kFewestDigits = 4;

// File names have underscores for spaces, and typeset text has special ones. Every byte keeps its place.
std::string with_plain_separators(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, '_', ' ');
  for (const std::string_view special : {"\u00a0", "\u2009", "\u202f", "\u2010", "\u2011", "\u2013"}) {
    for (std::size_t at = 0; (at = plain.find(special, at)) != std::string::npos;) {
      plain.replace(at, special.size(), special.size(), ' ');
    }
  }
  return plain;
}

// East Asian keyboards type full-width digits and letters. Those are searched as the usual ones.
std::vector<Number> find_in_full_width(std::string_view text) {
  constexpr char32_t kShift = U'！' - '!';
  std::string narrow;
  std::vector<std::size_t> places;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view sign = utf8::prefix(rest, 1);
    const char32_t point = utf8::decode(sign).front();
    const char usual = point == U'\u3000' ? ' ' : static_cast<char>(point - kShift);
    const bool wide = point == U'\u3000' || (point >= U'！' && point <= U'～');
    narrow += wide ? std::string_view(&usual, 1) : sign;
    places.resize(narrow.size(), text.size() - rest.size());
    rest.remove_prefix(sign.size());
  }
  places.push_back(text.size());
  std::vector<Number> found = find_numbers(narrow);
  for (Number& number : found) number = {number.kind, places[number.start], places[number.end]};
  return found;
}

}  // namespace

std::vector<Number> find_numbers(std::string_view text) {
  static const RE2 kWideDigit("[０-９]");
  if (text.find("\xef\xbc") != std::string::npos && partial_match(text, kWideDigit))
    return find_in_full_width(text);
  if (std::ranges::count_if(text, is_digit) < kFewestDigits) return {};
  const std::string plain = with_plain_separators(text);
  std::vector<Number> found;
  find_by_checksum(plain, found);
  find_by_label(plain, found);
  std::ranges::stable_sort(found, {}, &Number::start);

  std::vector<Number> apart;
  for (const Number& number : found) {
    if (apart.empty() || number.start >= apart.back().end) apart.push_back(number);
    apart.back().end = std::max(apart.back().end, number.end);
  }
  return apart;
}

std::set<Kind> kinds_in(std::string_view text) {
  std::set<Kind> kinds;
  for (const Number& number : find_numbers(text)) kinds.insert(number.kind);
  return kinds;
}

std::string mask_numbers(std::string_view text, std::string_view tag) {
  std::string masked;
  std::size_t done = 0;
  for (const Number& number : find_numbers(text)) {
    masked += fmt::format("{}[{}{}{}]", text.substr(done, number.start - done), name_of(number.kind),
                          tag.empty() ? "" : "-", tag);
    done = number.end;
  }
  return masked.append(text.substr(done));
}

std::string_view in_words(Kind kind) {
  constexpr std::array kWords{"a passport number",        "an ID number", "a driving licence number",
                              "a payment card number",    "an IBAN",      "an account number",
                              "a social security number", "a tax number"};
  return kWords.at(static_cast<std::size_t>(kind));
}

}  // namespace deskgate::tools::numbers
