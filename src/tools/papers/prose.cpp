#include "base/bytes.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

constexpr std::size_t kMostCharacters = 300'000;

std::string joined(const std::vector<Line>& lines) {
  std::string text;
  for (const Line& line : lines) text += line.plain + '\n';
  return text;
}

}  // namespace

Prose::Prose(const Document& document)
    : lines(lines_of(utf8::prefix(document.text, kMostCharacters))),
      plain(joined(lines)),
      dates(plain, plain),
      scanned(document.scanned) {}

std::vector<WrittenDate> Prose::dates_at(const Label& label) const {
  // A date behind another label is that label's.
  static const RE2 kLeadsUp(R"([^\pL\d]*(?:[\pL'./]+ ?){0,4}[^\pL\d]*)");
  std::vector<WrittenDate> found = dates.in(label.after);
  if (!found.empty()) {
    const std::string_view between(label.after.begin(), found.front().text.begin());
    const bool in_own_cell = cells_of(between).size() <= 1;
    // "Invoice date/Delivery date" is both.
    const bool of_another = has(between, Term::other_date) && !trim(between).starts_with('/');
    if (in_own_cell && full_match(between, kLeadsUp) && !of_another) return found;
  }
  if (label.below.empty()) return {};
  found = dates.in(label.below.front().text);
  const bool stands_alone = !found.empty() && found.front().text.data() == label.below.front().text.data();
  return stands_alone ? found : std::vector<WrittenDate>();
}

std::string Prose::name_at(Term term) const {
  static const RE2 kBeside(R"(^ ?:\s*(\S+(?: \S+)*))");
  // Not the rest of a long label, a remark or an address.
  static const RE2 kName(R"(\p{Lu}[^:]*)");
  static const RE2 kGoesOn(R"(^(?:'| \pL))");
  constexpr std::size_t kDepth = 4;
  for (const Label& label : labels_in(lines, term, kDepth)) {
    re2::StringPiece beside;
    if (partial_match(label.after, kBeside, &beside))
      return name_from(label.line->original_of({beside.data(), beside.size()}));
    if (!label.before.empty() || partial_match(label.after, kGoesOn)) continue;
    for (const auto& [line, text] : label.below) {
      if (full_match(line->original_of(text), kName)) return name_from(line->original_of(text));
    }
  }
  return "";
}

void mark_rows(Paper& bank_export) {
  std::map<std::tuple<std::string_view, Cents, std::string_view>, int> seen;
  for (Expense& row : bank_export.expenses)
    row.mark = std::to_string(++seen[{row.date, row.total, row.merchant}]);
}

std::string mark_of(std::string_view reference) {
  std::string digits(reference);
  std::erase_if(digits, [](char sign) { return sign < '0' || sign > '9'; });
  return digits.empty() ? "" : sha256_hex(digits).substr(0, 4);
}

}  // namespace deskgate::tools::papers
