// When a paper ends: by the machine-readable zone of ICAO 9303, by a label, or by a term.
#include <utility>

#include "base/pattern.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

// Six digits and their check digit, after mending what OCR takes for letters. Empty if the check fails.
std::string checked(std::string field) {
  constexpr std::string_view kLetters = "oqdilzsgb";
  constexpr std::string_view kDigits = "000112568";
  constexpr std::array kWeights{7, 3, 1};
  int sum = 0;
  for (std::size_t at = 0; at < field.size(); ++at) {
    if (const std::size_t letter = kLetters.find(field[at]); letter != std::string::npos)
      field[at] = kDigits[letter];
    if (at < 6) sum += (field[at] - '0') * kWeights.at(at % 3);
  }
  return sum % 10 == field[6] - '0' ? field : "";
}

// "24 months" or "2 years", counted from the purchase.
std::optional<std::string> end_of_term(const Prose& prose) {
  static const RE2 kCount(R"(\b(\w+)\)?[ -]$)");
  std::set<int> terms;
  for (const auto& [unit, months] : {std::pair(Term::years, 12), {Term::months, 1}}) {
    for (const Label& label : labels_in(prose.lines, unit, 0)) {
      std::string count;
      if (partial_match(label.before, kCount, &count) && count_in(count) > 0)
        terms.insert(count_in(count) * months);
    }
  }
  for (const Label& label : labels_in(prose.lines, Term::start_date)) {
    const std::vector<WrittenDate> start = prose.dates_at(label);
    if (start.empty() || terms.size() != 1) continue;
    return start.front().iso.empty() ? "" : months_after(start.front().iso, *terms.begin());
  }
  return std::nullopt;
}

// In sentences, which run on over line ends: the dates behind an expiry's words, or else those that end a
// span such as "from 1 May 2026 to noon on 30 April 2027".
std::set<std::string> ends_in_sentences(const Prose& prose) {
  static const RE2 kSpace(R"(\s+)");
  static const RE2 kFewWords("[^.;,]{0,20}");
  static const RE2 kDash(" ?- ?");
  constexpr std::size_t kLongestGap = 40;
  std::string text = prose.plain;
  RE2::GlobalReplace(&text, kSpace, " ");
  std::set<std::string> named;
  std::set<std::string> spanned;
  const WrittenDate* previous = nullptr;
  for (const WrittenDate& date : prose.dates.in(text)) {
    const std::string_view gap(previous != nullptr ? previous->text.end() : text.data(), date.text.begin());
    const std::vector<std::string_view> words = matches(gap, pattern(Term::expiry));
    if (!words.empty() && full_match({words.back().end(), gap.end()}, kFewWords)) named.insert(date.iso);
    if (previous != nullptr && gap.size() <= kLongestGap && (has(gap, Term::until) || full_match(gap, kDash)))
      spanned.insert(date.iso);
    previous = &date;
  }
  return named.empty() ? spanned : named;
}

}  // namespace

std::optional<Paper> read_zone(std::string_view text) {
  // Birth, sex and expiry: at the start of a card's second line, or after number and nationality.
  static const RE2 kFields(R"(^(.{11,15}?)??([\doqdilzsgb]{7})[mfx<]([\doqdilzsgb]{7})[a-z\d<«]{3,}.?$)");
  if (text.find("<<") == std::string::npos) return std::nullopt;
  std::string previous;
  for (Line& line : lines_of(text)) {
    std::erase_if(line.plain, [](char sign) { return sign == ' ' || sign == '\t'; });
    const std::string above = std::exchange(previous, line.plain);
    std::string number;
    std::string birth;
    std::string expiry;
    if (!full_match(line.plain, kFields, &number, &birth, &expiry)) continue;
    expiry = checked(expiry);
    if (expiry.empty() && checked(birth).empty()) continue;
    constexpr std::size_t kLongerThanACard = 40;
    const bool passport =
        !number.empty() && (above.starts_with('p') || line.plain.size() >= kLongerThanACard);
    Paper paper{.kind = passport ? Kind::passport : Kind::id_card};
    const auto part = [&](std::size_t at) { return std::stoi(expiry.substr(at, 2)); };
    if (!expiry.empty()) paper.expires = iso_date(part(0), part(2), part(4));
    if (paper.expires.empty()) paper.doubt = "The expiry date in its machine-readable zone fails its check.";
    return paper;
  }
  return std::nullopt;
}

void read_expiry(const Prose& prose, Paper& paper) {
  std::set<std::string> ends;
  for (const Label& label : labels_in(prose.lines, Term::expiry)) {
    const std::vector<WrittenDate> dates = prose.dates_at(label);
    if (!dates.empty()) ends.insert(dates.front().iso);
  }
  for (const Label& label : labels_in(prose.lines, Term::period)) {
    const std::vector<WrittenDate> dates = prose.dates_at(label);
    if (ends.empty() && dates.size() == 2) ends.insert(dates.back().iso);
  }
  if (ends.empty()) ends = ends_in_sentences(prose);
  if (ends.empty() && paper.kind == Kind::warranty) {
    if (const std::optional<std::string> end = end_of_term(prose)) ends.insert(*end);
  }
  if (ends.contains("")) {
    paper.doubt = kAmbiguousDate;
  } else if (ends.size() == 1) {
    paper.expires = *ends.begin();
  } else {
    paper.doubt = ends.empty() ? "No expiry date was found in it." : "It has several expiry dates.";
  }
}

}  // namespace deskgate::tools::papers
