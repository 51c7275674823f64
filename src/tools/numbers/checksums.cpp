// Numbers that give themselves away with no label: by their shape and their check digits.

#include <array>
#include <cctype>

#include "base/pattern.h"
#include "tools/numbers/finders.h"

namespace deskgate::tools::numbers {
namespace {

// Each check gets the number's letters, in capitals, and digits.
using Check = bool (*)(const std::string& number);

int remainder_of(std::string_view number, int divisor) {
  int rest = 0;
  for (const char sign : number) {
    rest = (is_digit(sign) ? rest * 10 + (sign - '0') : rest * 100 + (sign - 'A' + 10)) % divisor;
  }
  return rest;
}

bool is_card(const std::string& number) {
  // The issuers' ranges, each with its lengths. No timestamp of our century falls in one.
  static const RE2 kIssued(R"(4\d{12}|[456]\d{15}(\d{3})?|(2[2-7]|35)\d{14}|35\d{17}|3[47]\d{13})"
                           R"(|3[0689]\d{12}|(1800|2131)\d{11})");
  int sum = 0;
  for (std::size_t place = 0; place < number.size(); ++place) {
    const int weighed = (number[number.size() - 1 - place] - '0') * (place % 2 == 0 ? 1 : 2);
    sum += weighed / 10 + weighed % 10;
  }
  return sum % 10 == 0 && full_match(number, kIssued);
}

bool is_iban(const std::string& number) {
  // ISO 13616's countries, each with its length.
  constexpr std::string_view kLengths =
      "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 "
      "EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 "
      "JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 "
      "NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 "
      "TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30 ";
  return kLengths.find(number.substr(0, 2) + std::to_string(number.size()) + ' ') != std::string::npos &&
         remainder_of(number.substr(4) + number.substr(0, 4), 97) == 1;
}

bool is_american_ssn(const std::string& number) {
  static const RE2 kNeverIssued(R"((000|666)\d+|\d{3}00\d+|\d+0000)");
  return !full_match(number, kNeverIssued);
}

bool is_french_nir(const std::string& number) {
  return number.size() == 15 && 97 - remainder_of(number.substr(0, 13), 97) == std::stoi(number.substr(13));
}

bool is_spanish_id(const std::string& number) {
  std::string digits = number.substr(0, 8);
  if (!is_digit(digits[0])) digits[0] = static_cast<char>(digits[0] - 'X' + '0');
  return number.size() == 9 && "TRWAGMYFPDXBNJZSQVHLCKE"[remainder_of(digits, 23)] == number[8];
}

// A line of names has the same shape.
bool has_digits(const std::string& number) {
  return std::ranges::count_if(number, is_digit) >= 3;
}

bool by_shape_alone(const std::string& /*number*/) {
  return true;
}

struct Shape {
  Kind kind;
  RE2 pattern;
  Check check;
};

bool is_sign(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

// A pattern may take in what follows the number, as in "4111 1111 1111 1111 123". So the number is the
// longest part that passes and ends where a group ends. Zero if there is none.
std::size_t length_that_passes(std::string_view rest, std::size_t matched, Check check) {
  constexpr std::size_t kShortest = 9;
  std::string number;
  std::size_t length = 0;
  for (std::size_t at = 0; at < matched; ++at) {
    if (!is_sign(rest[at])) continue;
    number += static_cast<char>(std::toupper(rest[at]));
    const bool ends = at + 1 == rest.size() || !is_digit(rest[at + 1]);
    if (ends && number.size() >= kShortest && check(number)) length = at + 1;
  }
  return length;
}

}  // namespace

void find_by_checksum(std::string_view text, std::vector<Number>& found) {
  // The one group of each is the number.
  static const std::array<Shape, 10> kShapes{{
      {Kind::iban, R"(([A-Za-z]{2}\d\d(?:[ -]{0,3}[A-Za-z\d]){11,30}))", is_iban},
      {Kind::card,
       R"((?:^|\D\.|^\.|[^\d.])(\d{13,19}|\d{4}(?:[ .-]{1,3}\d{4}){2}(?:[ .-]{1,3}\d{1,4}){1,2})"
       R"(|\d{4}[ .-]{1,3}\d{6}[ .-]{1,3}\d{4,5}))",
       is_card},
      {Kind::social_security, R"((?:^|\D-|[^\d-])(\d{3}-\d\d-\d{4})(?:$|-\D|[^\d-]))", is_american_ssn},
      {Kind::social_security, R"(\b([12] \d\d \d\d \d\d \d{3} \d{3} \d\d|[12]\d\d(?:0\d|1[0-2])\d{10})\b)",
       is_french_nir},
      {Kind::social_security, R"(\b([A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D])\b)",
       by_shape_alone},
      {Kind::social_security, R"(\b(756\.\d{4}\.\d{4}\.\d\d)\b)", by_shape_alone},
      {Kind::id, R"(\b([XYZ\d]\d{7}-?[A-Z])\b)", is_spanish_id},
      {Kind::tax, R"(\b([A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z])\b)", by_shape_alone},
      // The lines of a machine-readable zone that hold the document's number.
      {Kind::passport, R"(\b([A-Z\d][A-Z\d<]{8}\d[A-Z<]{3}\d{7}[MFX<]\d{7}[A-Z\d<]*))", by_shape_alone},
      {Kind::id, R"(\b([IAC][A-Z<][A-Z][A-Z<]{2}[A-Z\d]{5}[A-Z\d<]{4}[\d<][A-Z\d]*<[A-Z\d<]*))", has_digits},
  }};
  for (const Shape& shape : kShapes) {
    std::array<re2::StringPiece, 2> groups;
    for (std::size_t from = 0;
         shape.pattern.Match(piece_of(text), from, text.size(), RE2::UNANCHORED, groups.data(), 2);) {
      const auto start = static_cast<std::size_t>(groups[1].data() - text.data());
      const std::size_t length = length_that_passes(text.substr(start), groups[1].size(), shape.check);
      if (length > 0) found.push_back({shape.kind, start, start + length});
      from = start + std::max<std::size_t>(length, 1);
    }
  }
}

}  // namespace deskgate::tools::numbers
