// Numbers that a label names. These count whatever their check digits say: samples, typing and OCR get them
// wrong, and what is left still gives the number away.
#include <fmt/core.h>

#include <array>
#include <deque>

#include "base/pattern.h"
#include "tools/numbers/finders.h"

namespace deskgate::tools::numbers {
namespace {

struct Labels {
  Kind kind;
  std::ptrdiff_t fewest_digits;
  // English, German, French, Spanish and Dutch, in that order.
  std::string_view words;
};

constexpr std::array<Labels, 8> kLabels{{
    {Kind::iban, 8, "iban"},
    {Kind::social_security, 6,
     "ssn|social.?security|social.?insurance|national.?insurance|nino|medicare|nhs|"
     "sozialversicherungs?|rentenversicherungs|versicherten|sv|ahv|s[ée]curit[ée].sociale|s[ée]cu|nir|"
     "seguridad.social|nuss|bsn|burgerservice|sofi|rijksregister"},
    {Kind::tax, 7,
     "tax.?(?:payer|file)?.?(?:id|identification|reference|number|no)|i?tin|(?-i:F?EIN)|utr|vat|gstin|"
     "(?:employer|federal).(?:id|identification)|steuer.?(?:id|identifikations|nummer|nr)|st.?.?nr|idnr|"
     "ust.?.?id|fiscal|tva|spi|nif|cif|rfc|btw.?(?:id)?|fiscaal|codice.fiscale"},
    {Kind::passport, 4,
     "passport|travel.document|reisepass|pass.?(?:nr|nummer)|passeport|pasaporte|paspoort"},
    {Kind::licence, 4,
     "driv(?:ing|er.{0,3}).?licen[cs]e|licen[cs]e.?(?:number|no|#)|dln?|lic.?#|f(?:ü|ue?)hrerscheins?|"
     "permis(?:.de.conduire)?|(?:permiso|carnet|licencia).de.conduc(?:ir|ci[óo]n)|rijbewijs"},
    {Kind::id, 4,
     "(?:id|identity|identification).?(?:card|number|no)|national.id|document.?(?:number|no)|"
     "(?:personal)?ausweis|carte.(?:nationale.)?d.{1,3}identit[ée]|cni|dni|nie|identiteits(?:kaart|bewijs)|"
     "id.?kaart|documentnummer"},
    {Kind::card, 12,
     "(?:credit|debit)?.?card|cc|visa|mastercard|amex|maestro|(?:kredit)?karten?|carte(?:.bancaire)?|"
     "tarjeta(?:.de.cr[ée]dito)?|kaart"},
    {Kind::account, 6,
     "(?:bank)?account|statement|kontoauszug|acct|a/"
     "c|checking|savings|routing|aba|sort.code|(?:giro|bank)?konto|kto|compte|rib|"
     "cuenta|(?:bank)?rekening"},
}};

// What may stand between a label and its number.
constexpr std::string_view kBetween =
    R"((?:[ \t:#.,=/()°º"'-]*(?:number|num[ée]ro|n[úu]mero|nummer|num|nr|no|n|id|is|was|ist|lautet|est|es)\b)*)"
    R"([ \t:#.=()°º"'-]*)";
// Groups of capitals and digits. After the first, a group with no digit is a single letter.
constexpr std::string_view kNumber =
    R"((?-i:((?:[A-Z]{1,3}[ -]?|[a-z]{1,2})?[A-Z]*\d[A-Z\d]*)"
    R"((?:(?:[ ./-]| {2,3}\d{4}\b)[A-Z]*\d[A-Z\d]*| [A-Z]{4} \d+| {2,3}\d{4}\b|[ -][A-Z]\b)*)))";

bool is_number(std::string_view text, std::size_t start, std::size_t end, std::ptrdiff_t fewest_digits) {
  static const RE2 kDateOrSum(
      R"((?:(?:19|20)\d\d(?:[ ./-]?(?:0\d|1[0-2])(?:[ ./-]?[0-3]\d)?)?[ -]?){1,2}(?:[ -]\d{1,6})?)"
      R"(|[0-3]?\d[ ./-][0-3]?\d[./ -](?:19|20)\d\d|\d\d[./]\d\d[./]\d\d|[A-Z ]*\d+\.\d\d)");
  static const RE2 kCents(R"(^,\d\d\b)");
  const std::string_view number = text.substr(start, end - start);
  return std::ranges::count_if(number, is_digit) >= fewest_digits && !full_match(number, kDateOrSum) &&
         !partial_match(text.substr(end, 4), kCents);
}

struct Finder {
  explicit Finder(const Labels& given)
      : labels(given),
        label(fmt::format(R"((?i)\b(?:{}){})", labels.words, kBetween)),
        beside(fmt::format(R"((?i)\b(?:{}){}{})", labels.words, kBetween, kNumber)),
        near(fmt::format(R"((?i)\b(?:{})(?:[ ,-]+\pL+){{1,3}}[ ,:-]+{})", labels.words, kNumber)) {}

  void find_after(const RE2& pattern, std::ptrdiff_t fewest_digits, std::string_view text,
                  std::vector<Number>& found) const {
    std::array<re2::StringPiece, 2> groups;
    for (std::size_t from = 0;
         pattern.Match(piece_of(text), from, text.size(), RE2::UNANCHORED, groups.data(), 2);) {
      const auto start = static_cast<std::size_t>(groups[1].data() - text.data());
      from = start + groups[1].size();
      if (is_number(text, start, from, fewest_digits)) found.push_back({labels.kind, start, from});
    }
  }

  // Forms and ID cards put the number under its label, and tables in its column.
  void find_under(std::string_view text, std::vector<Number>& found) const {
    static const RE2 kHeadingEnds(R"((?i)(?:number|num[ée]ro|nummer|nr|no|°|º|#|iban|tin|ssn)[ :."]*)"
                                  R"((?:  |[\t,;/\n(]))");
    constexpr std::size_t kLongestLine = 400;
    constexpr int kDepth = 3;
    re2::StringPiece match;
    for (std::size_t from = 0; label.Match(piece_of(text), from, text.size(), RE2::UNANCHORED, &match, 1);) {
      const auto start = static_cast<std::size_t>(match.data() - text.data());
      from = start + match.size();
      if (!partial_match(text.substr(start, match.size() + 1), kHeadingEnds)) continue;
      const std::string_view before = text.substr(0, start).substr(start - std::min(start, kLongestLine));
      const std::string_view indent = before.substr(before.rfind('\n') + 1);
      std::string_view rest = text.substr(from, kDepth * kLongestLine);
      for (int depth = 0; depth < kDepth; ++depth) {
        rest.remove_prefix(std::min(rest.find_first_not_of('\n', rest.find('\n')), rest.size()));
        find_in_column(text, rest.substr(0, rest.find('\n')), indent, match.size(), found);
      }
    }
  }

  // `line` is a part of `text`. The label has `indent` in front of it, and is `width` wide.
  void find_in_column(std::string_view text, std::string_view line, std::string_view indent,
                      std::size_t width, std::vector<Number>& found) const {
    static const RE2 kAnyNumber(fmt::format(R"(\b{})", kNumber));
    constexpr std::size_t kSlack = 6;
    const auto offset = static_cast<std::size_t>(line.data() - text.data());
    re2::StringPiece number;
    for (std::size_t end = 0;
         kAnyNumber.Match(piece_of(line), end, line.size(), RE2::UNANCHORED, &number, 1);) {
      const auto column = static_cast<std::size_t>(number.data() - line.data());
      end = column + number.size();
      const bool aligned = end + kSlack >= indent.size() && column <= indent.size() + width + kSlack;
      const bool same_cell =
          cell_after(indent) > 0 && cell_after(indent) == cell_after(line.substr(0, column));
      if ((aligned || same_cell) && is_number(text, offset + column, offset + end, labels.fewest_digits)) {
        found.push_back({labels.kind, offset + column, offset + end});
      }
    }
  }

  static std::ptrdiff_t cell_after(std::string_view line) {
    return std::ranges::count_if(line, [](char sign) { return sign == ',' || sign == ';' || sign == '\t'; });
  }

  const Labels& labels;
  RE2 label;
  RE2 beside;
  // With a few words between, as in "passport Ann Lee X1234567". Then it takes two digits more.
  RE2 near;
};

}  // namespace

void find_by_label(std::string_view text, std::vector<Number>& found) {
  static const std::deque<Finder> kFinders(kLabels.begin(), kLabels.end());

  const bool has_lines = text.find('\n') != std::string::npos;
  for (const Finder& finder : kFinders) {
    if (!partial_match(text, finder.label)) continue;
    finder.find_after(finder.beside, finder.labels.fewest_digits, text, found);
    finder.find_after(finder.near, finder.labels.fewest_digits + 2, text, found);
    if (has_lines) finder.find_under(text, found);
  }
}

}  // namespace deskgate::tools::numbers
