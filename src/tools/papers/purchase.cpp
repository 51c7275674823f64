// Invoices and receipts that carry no data.
#include <algorithm>
#include <span>

#include "base/date.h"
#include "base/pattern.h"
#include "tools/papers/money.h"
#include "tools/papers/total.h"

namespace deskgate::tools::papers {
namespace {

// A date under its label may be the first of a column of items, so one beside its label comes first.
std::optional<WrittenDate> date_labelled(const Prose& prose, Term term) {
  std::optional<WrittenDate> under;
  for (const Label& label : labels_in(prose.lines, term, 2)) {
    const std::vector<WrittenDate> found = prose.dates_at(label);
    const bool of_another = has(label.before, Term::other_date) ||
                            (term == Term::issue_date && has(label.text, Term::other_date));
    if (found.empty() || of_another) continue;
    const char* start = found.front().text.data();
    if (start >= label.after.begin() && start < label.after.end()) return found.front();
    if (!under) under = found.front();
  }
  return under;
}

std::optional<WrittenDate> date_of(const Prose& prose) {
  static const RE2 kTime(R"(\b\d\d?:\d\d\b)");
  for (const Term term : {Term::issue_date, Term::date}) {
    if (std::optional<WrittenDate> date = date_labelled(prose, term)) return date;
  }
  // With no label: the date that has a time of day, or the only one. Last, the day of a visit.
  std::vector<WrittenDate> loose;
  for (const Line& line : prose.lines) {
    for (const WrittenDate& date : prose.dates.in(line.plain)) {
      // A word in front of another number is that number's label.
      std::string_view before(std::string_view(line.plain).begin(), date.text.begin());
      const bool timed = partial_match(line.plain, kTime);
      if (timed) before.remove_prefix(before.find_last_of("0123456789") + 1);
      if (has(before, Term::other_date) || has(before, Term::expiry)) continue;
      if (timed) return date;
      loose.push_back(date);
    }
  }
  if (loose.empty()) return date_labelled(prose, Term::service_date);
  const bool one = std::ranges::count(loose, loose.front().iso, &WrittenDate::iso) == std::ssize(loose);
  return one ? std::optional(loose.front()) : std::nullopt;
}

// A company's name near the top that is not the buyer's; else the first line; else one further down.
std::string merchant_of(const Prose& prose) {
  static const RE2 kName(R"([\pL\d][\pL\d&'.,*-]*\pL\pL[^:@/]*|\pL[\pL\d&'.,* -]*\pL{3}[^:@/]*)");
  constexpr std::ptrdiff_t kTop = 8;
  if (std::string name = prose.name_at(Term::seller); !name.empty()) return name;
  std::set<const char*> buyers;
  for (const Label& label : labels_in(prose.lines, Term::buyer, 2)) {
    const std::vector<std::string_view> beside = cells_of(label.after);
    buyers.insert({label.before.data(), beside.size() > 1 && beside[0] == ":" ? beside[1].data() : nullptr});
    for (const Label::Cell& cell : label.below) buyers.insert(cell.text.data());
  }
  std::string further_down;
  for (const Label& label : labels_in(prose.lines, Term::company, 0)) {
    if (label.before.empty() || label.before.size() > 45 || buyers.contains(label.before.data())) continue;
    std::string name = name_from(label.line->original_of({label.before.begin(), label.text.end()}));
    if (label.line - prose.lines.data() < kTop) return name;
    if (further_down.empty()) further_down = name;
  }
  for (const Line& line : std::span(prose.lines).first(std::min<std::size_t>(prose.lines.size(), 2))) {
    std::string_view cell = cells_of(line.plain).front();
    if (buyers.contains(cell.data())) break;
    for (const Term term : {Term::invoice, Term::receipt, Term::credit_note, Term::date, Term::total}) {
      for (const std::string_view word : matches(cell, pattern(term)))
        cell = cell.substr(0, word.data() - cell.data());
    }
    std::string name = name_from(line.original_of(cell));
    if (full_match(name, kName) && !is(plain(name), Term::tax)) return name;
  }
  return further_down;
}

// The invoice's number; on a till receipt, the time of day.
std::string reference_of(const Prose& prose) {
  static const RE2 kNumber(R"(^[\s:#.°º]*([a-z/-]*\d[\w/.-]*))");
  static const RE2 kTime(R"(\b(\d\d?:\d\d)\b)");
  std::string reference;
  for (const Label& label : labels_in(prose.lines, Term::reference)) {
    if (partial_match(label.after, kNumber, &reference)) return reference;
  }
  partial_match(prose.plain, kTime, &reference);
  return reference;
}

}  // namespace

void read_purchase(const Prose& prose, bool refund, Paper& paper) {
  const std::optional<Sum> total = total_of(prose);
  const std::optional<WrittenDate> date = date_of(prose);
  if (!total) {
    paper.doubt = "Its total is not certain.";
  } else if (!date || date->iso > months_after(iso8601(date_now()), 12)) {
    paper.doubt = "Its date is not certain.";
  } else if (date->iso.empty()) {
    paper.doubt = kAmbiguousDate;
  } else {
    paper.expenses.push_back({.date = date->iso,
                              .total = refund ? -std::abs(total->amount) : total->amount,
                              .currency = currency_in(total->line, prose.plain),
                              .merchant = merchant_of(prose),
                              .mark = mark_of(reference_of(prose))});
  }
}

}  // namespace deskgate::tools::papers
