// Invoices and receipts that carry no data. A wrong total is worse than none, so totals that disagree must
// add up.
#include <algorithm>
#include <span>

#include "base/pattern.h"
#include "tools/papers/money.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

struct Sum {
  Cents amount;
  std::string_view line;
};

// "Total VAT" and "Sub total" are not the total. "Total (VAT included)" is.
bool is_qualified(const Label& label) {
  static const RE2 kWordsAfter(R"(^([^\d\t]*?)(?:  |[\d\t]|$))");
  static const RE2 kIncluded(R"(\bin[ck]l?)");
  std::string words;
  partial_match(label.after, kWordsAfter, &words);
  words = std::string(label.before) + " " + words;
  return has(words, Term::no_total) || has(words, Term::discount) ||
         (has(words, Term::tax) && !partial_match(words, kIncluded));
}

std::vector<Sum> sums_labelled(const Prose& prose, Term term) {
  static const RE2 kWord("[a-z]{4}");
  std::vector<Sum> sums;
  for (const Label& label : labels_in(prose.lines, term)) {
    if (is_qualified(label)) continue;
    // In a row of net, tax and gross, the last. The row ends at the next label.
    std::vector<Cents> amounts;
    for (const std::string_view cell : cells_of(label.after)) {
      if (!amounts.empty() && partial_match(cell, kWord)) break;
      const std::vector<Cents> more = amounts_in(cell);
      if (!more.empty()) amounts.push_back(partial_match(cell, kWord) ? more.front() : more.back());
    }
    if (!amounts.empty()) sums.push_back({amounts.back(), label.line->plain});
    // Not the head of a column of items, which has others beside it.
    const bool heads_items =
        (term == Term::total || term == Term::amount) && cells_of(label.line->plain).size() > 1;
    if (!amounts.empty() || label.below.empty() || heads_items) continue;
    const auto& [line, cell] = label.below.front();
    amounts = amounts_in(cell);
    if (amounts.size() == 1 && amount_of(cell)) sums.push_back({amounts.front(), line->plain});
  }
  return sums;
}

// The largest, if the others are the same, its parts, or it less another sum on the paper.
std::optional<Sum> agreed(const Prose& prose, const std::vector<Sum>& sums) {
  const Sum largest = std::ranges::max(sums, {}, [](const Sum& sum) { return std::abs(sum.amount); });
  const std::vector<Cents> all = amounts_in(prose.plain);
  Cents parts = 0;
  bool explained = true;
  for (const Sum& sum : sums) {
    if (sum.amount == largest.amount || sum.amount == 0) continue;
    parts += sum.amount;
    explained &= std::ranges::count(all, largest.amount - sum.amount) > 0;
  }
  const bool lowered = parts != 0 && sums.back().amount != largest.amount && has(prose.plain, Term::discount);
  return (explained || parts == largest.amount) && !lowered ? std::optional(largest) : std::nullopt;
}

bool is_tax(const Prose& prose, Cents amount) {
  Cents all = 0;
  for (const Line& line : prose.lines) {
    const std::vector<Cents> amounts =
        has(line.plain, Term::tax) ? amounts_in(line.plain) : std::vector<Cents>();
    if (!amounts.empty() && amounts.back() == amount) return true;
    all += amounts.empty() ? 0 : amounts.back();
  }
  return all == amount;
}

// A bare "Amount" is the total only where the paper has no other sum.
std::optional<Sum> only_amount(const Prose& prose) {
  const std::vector<Sum> sums = sums_labelled(prose, Term::amount);
  const std::vector<Cents> all = amounts_in(prose.plain);
  const bool alone = !sums.empty() && std::ranges::count(all, sums.front().amount) == std::ssize(all);
  return alone ? std::optional(sums.front()) : std::nullopt;
}

std::optional<Sum> total_of(const Prose& prose) {
  const std::vector<Sum> grand = sums_labelled(prose, Term::grand_total);
  if (!grand.empty()) return agreed(prose, grand);
  const std::vector<Sum> totals = sums_labelled(prose, Term::total);
  std::vector<Sum> due = sums_labelled(prose, Term::amount_due);
  std::erase_if(due, [](const Sum& sum) { return sum.amount == 0; });
  if (totals.empty() && due.empty()) return only_amount(prose);
  if (totals.empty()) return agreed(prose, due);
  const std::optional<Sum> total = agreed(prose, totals);
  if (!total || due.empty() || due.back().amount == total->amount) return total;
  // Less is due after a deposit, or after a discount. More is due with tax, or with an old debt.
  const Cents more = due.back().amount - total->amount;
  if (more > 0) return is_tax(prose, more) ? std::optional(due.back()) : std::nullopt;
  const auto lowers = [&](const Line& line) {
    return has(line.plain, Term::discount) && std::ranges::any_of(amounts_in(line.plain), [&](Cents amount) {
             return std::abs(amount) == -more;
           });
  };
  return std::ranges::any_of(prose.lines, lowers) ? due.back() : total;
}

std::optional<WrittenDate> date_of(const Prose& prose) {
  static const RE2 kTime(R"(\b\d\d?:\d\d\b)");
  for (const Term term : {Term::issue_date, Term::date}) {
    for (const Label& label : labels_in(prose.lines, term)) {
      const std::vector<WrittenDate> found = prose.dates_at(label);
      if (!found.empty() && !has(label.before, Term::other_date)) return found.front();
    }
  }
  // With no label: the date that has a time of day, or the only one.
  std::vector<WrittenDate> loose;
  for (const Line& line : prose.lines) {
    for (const WrittenDate& date : prose.dates.in(line.plain)) {
      const std::string_view before(std::string_view(line.plain).begin(), date.text.begin());
      if (has(before, Term::other_date) || has(before, Term::expiry)) continue;
      if (partial_match(line.plain, kTime)) return date;
      loose.push_back(date);
    }
  }
  const bool one =
      !loose.empty() && std::ranges::count(loose, loose.front().iso, &WrittenDate::iso) == std::ssize(loose);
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
  } else if (!date) {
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
