#include <algorithm>

#include "base/pattern.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

// The year that a label names; else the one that stands alone most often, outside dates and revision marks.
int year_of(const Prose& prose) {
  static const RE2 kAfterLabel(R"(^[ :]*(?:(?:to|end(?:ed|ing)) \d+ [a-z]+ )?((?:19|20)\d\d)\b)");
  static const RE2 kNoYear(R"(\(rev[^)]*\)|\d+[./,-]\d[\d./,-]*|\$ *\d+)");
  static const RE2 kYear(R"(\b20\d\d\b)");
  int year = 0;
  for (const Label& label : labels_in(prose.lines, Term::tax_year, 0)) {
    if (partial_match(label.after, kAfterLabel, &year)) return year;
  }
  std::string text = prose.plain;
  for (const WrittenDate& date : prose.dates.in(prose.plain)) {
    text.replace(date.text.data() - prose.plain.data(), date.text.size(), date.text.size(), ' ');
  }
  RE2::GlobalReplace(&text, kNoYear, " ");
  std::map<std::string_view, int> counts;
  for (const std::string_view found : matches(text, kYear)) ++counts[found];
  int most = 0;
  for (const auto& [found, count] : counts) {
    if (count >= most) year = count > most ? std::stoi(std::string(found)) : 0;
    most = std::max(most, count);
  }
  return year;
}

}  // namespace

void read_tax_form(const Prose& prose, Paper& paper) {
  paper.year = year_of(prose);
  if (paper.year == 0) paper.doubt = "Its tax year is not certain.";
  paper.issuer = prose.name_at(Term::payer);
  // A payer's form names the tax office too, which did not issue it.
  if (has(prose.plain, Term::payer)) return;
  const std::vector<Label> offices = labels_in(prose.lines, Term::authority, 0);
  if (!offices.empty()) paper.issuer = name_from(offices.front().line->original_of(offices.front().text));
}

}  // namespace deskgate::tools::papers
