#include "tools/papers/total.h"

#include <algorithm>

#include "base/pattern.h"
#include "tools/papers/money.h"

namespace deskgate::tools::papers {
namespace {

using Sums = std::vector<Sum>;

// Cash is rounded to five or ten cents, and rupees to whole ones.
constexpr Cents kMostRounded = 99;

// The words around a label, up to its sum.
std::string words_at(const Label& label) {
  static const RE2 kWordsAfter(
      R"(^((?:[^\d\t]|[\d.,]+ ?%)*?)(?:  |\t|\d+(?:[.,]\d+)*(?:$|[^\d.,% ]| $| [^%])|$))");
  std::string words;
  partial_match(label.after, kWordsAfter, &words);
  return std::string(label.before) + " " + words;
}

// "Total VAT", "Total 7%" and "Sub total" are not the total. "Total (VAT included)" is.
bool is_qualified(const Label& label) {
  static const RE2 kOneRate(R"(^ [\d.,]+ ?%)");
  const std::string words = words_at(label);
  return has(words, Term::no_total) || has(words, Term::discount) ||
         (has(words, Term::tax) && !has(words, Term::included)) ||
         (partial_match(label.after, kOneRate) && !has(label.text, Term::tax));
}

// In a row of net, tax and gross, the gross. A row of net and tax alone has none.
std::optional<Cents> gross_in(const std::vector<Cents>& row) {
  const auto size = [](Cents amount) { return std::abs(amount); };
  const Cents largest = std::ranges::max(row, {}, size);
  const bool is_sum_of_rest = row.size() == 3 && row[0] + row[1] + row[2] == 2 * largest;
  return is_sum_of_rest || row.back() == largest ? std::optional(largest) : std::nullopt;
}

// The row ends at the next label.
std::vector<Cents> amounts_beside(const Label& label) {
  static const RE2 kWord("[a-z]{4}");
  std::vector<Cents> amounts;
  for (const std::string_view cell : cells_of(label.after)) {
    const bool has_word = partial_match(cell, kWord);
    if (!amounts.empty() && has_word) break;
    const std::vector<Cents> more = amounts_in(cell);
    amounts.insert(amounts.end(), more.begin(), has_word && !more.empty() ? more.begin() + 1 : more.end());
  }
  return amounts;
}

// Not the first of a column of items, whose head has others beside it.
std::optional<Sum> sum_under(const Label& label, Term term) {
  const auto is_sum = [](const Label::Cell& cell) {
    return amounts_in(cell.text).size() == 1 && amount_of(cell.text);
  };
  if (label.below.empty() || label.below[0].line != label.line + 1 || !is_sum(label.below[0]))
    return std::nullopt;
  const bool heads_items =
      term == Term::total || term == Term::amount || (label.below.size() > 1 && is_sum(label.below[1]));
  if (heads_items && cells_of(label.line->plain).size() > 1) return std::nullopt;
  return Sum{*amount_of(label.below[0].text), label.below[0].line->plain};
}

// "Total due" is what is due, and no total.
bool begins(const Label& label, Term longer) {
  const std::string_view rest(label.text.begin(), label.after.end());
  const std::vector<std::string_view> found = matches(rest, pattern(longer));
  return !found.empty() && found.front().data() == rest.data();
}

Sums sums_labelled(const Prose& prose, Term term) {
  Sums beside;
  Sums under;
  for (const Label& label : labels_in(prose.lines, term, 2)) {
    if (is_qualified(label) || (term == Term::total && begins(label, Term::amount_due))) continue;
    const std::vector<Cents> row = amounts_beside(label);
    if (const auto gross = row.empty() ? std::nullopt : gross_in(row))
      beside.push_back({*gross, label.line->plain});
    if (const auto sum = row.empty() ? sum_under(label, term) : std::nullopt) under.push_back(*sum);
  }
  return beside.empty() ? under : beside;
}

// The last sum of each line that has the term.
std::vector<Cents> amounts_on(const Prose& prose, Term term) {
  std::vector<Cents> found;
  for (const Line& line : prose.lines) {
    const std::vector<Cents> amounts = has(line.plain, term) ? amounts_in(line.plain) : std::vector<Cents>();
    if (!amounts.empty()) found.push_back(std::abs(amounts.back()));
  }
  return found;
}

// Whether it is one of these amounts, or all of them together.
bool is_made_of(Cents amount, const std::vector<Cents>& parts) {
  Cents all = 0;
  for (const Cents part : parts) all += part;
  return all == amount || std::ranges::count(parts, amount) > 0;
}

class Reckoning {
 public:
  explicit Reckoning(const Prose& prose) : prose_(prose) {
    const auto is_zero = [](const Sum& sum) { return sum.amount == 0; };
    std::erase_if(due_, is_zero);
    if (std::ranges::any_of(all_, [](Cents amount) { return amount > 0; }) &&
        !has(prose.plain, Term::discount))
      std::erase_if(totals_, is_zero);
  }

  // A total far under the subtotal, with nothing taken off, is some other sum.
  std::optional<Sum> total() const {
    const std::optional<Sum> found = settled();
    const std::vector<Cents> subtotals = amounts_on(prose_, Term::subtotal);
    if (!found || subtotals.empty() || 2 * std::abs(found->amount) >= std::ranges::min(subtotals))
      return found;
    const auto is_taken_off = [](Cents amount) { return amount < 0; };
    const bool lowered =
        std::ranges::any_of(all_, is_taken_off) || !is_made_of(0, amounts_on(prose_, Term::discount));
    return lowered ? found : std::nullopt;
  }

  // A digit may be misread, so a scan must bear its total out, unless it has no other sum.
  bool is_borne_out(Cents amount) const {
    const auto same = std::ranges::count(all_, amount);
    const std::optional<Sum> paid = by_payment();
    Cents others = -amount;
    for (const Cents each : all_) others += each;
    return same > 1 || same == std::ssize(all_) || others == amount || is_a_sum_of_two(amount) ||
           (paid && paid->amount == amount) || is_net_plus_extras(amount);
  }

 private:
  bool is_net_plus_extras(Cents amount) const {
    const std::vector<Cents> subtotals = amounts_on(prose_, Term::subtotal);
    std::vector<Cents> extras = amounts_on(prose_, Term::tax);
    std::ranges::copy(amounts_on(prose_, Term::tip), std::back_inserter(extras));
    return !subtotals.empty() && is_made_of(amount - subtotals.back(), extras);
  }

  std::optional<Sum> settled() const {
    const std::optional<Sum> labelled = by_labels();
    const std::optional<Sum> paid = by_payment();
    if (!paid || (labelled && labelled->amount == paid->amount)) return labelled;
    const bool is_labelled = std::ranges::count(grand_, paid->amount, &Sum::amount) > 0 ||
                             std::ranges::count(totals_, paid->amount, &Sum::amount) > 0;
    // A tip or a gift card's share may be missing from either, so the payment only settles what is open.
    if (!labelled) return is_labelled || (count(paid->amount) > 1 && !awaits_tip()) ? paid : std::nullopt;
    if (is_rounded(labelled->amount, paid->amount) && count(paid->amount) > 0) return paid;
    const auto is_added = [&](Cents tax) {
      return tax > 0 &&
             (labelled->amount + tax == paid->amount || is_rounded(labelled->amount + tax, paid->amount));
    };
    if ((is_labelled && gave_change()) || std::ranges::any_of(amounts_on(prose_, Term::tax), is_added))
      return paid;
    return gave_change() && !is_a_sum_of_two(labelled->amount) ? std::nullopt : labelled;
  }

  std::ptrdiff_t count(Cents amount) const {
    // What was handed over less the change is one mention of it.
    return std::ranges::count(all_, amount) + (gave_change() ? 1 : 0);
  }

  bool gave_change() const { return change_.size() == 1 && *change_.begin() > 0; }
  bool awaits_tip() const { return has(prose_.plain, Term::tip) && amounts_on(prose_, Term::tip).empty(); }

  bool is_rounded(Cents exact, Cents rounded) const {
    return std::abs(exact - rounded) <= kMostRounded && rounded % 5 == 0 && has(prose_.plain, Term::rounding);
  }

  bool is_a_sum_of_two(Cents amount) const {
    const std::set<Cents> known(all_.begin(), all_.end());
    return std::ranges::any_of(
        known, [&](Cents part) { return part > 0 && part < amount && known.contains(amount - part); });
  }

  // What was handed over, less the change. None if it was paid in parts.
  std::optional<Sum> by_payment() const {
    std::map<Cents, std::string_view> given;
    for (const Label& label : labels_in(prose_.lines, Term::tendered, 0)) {
      const std::vector<Cents> row = amounts_beside(label);
      const std::string words = words_at(label);
      if (row.size() == 1 && row[0] != 0 && !has(words, Term::change) && !has(words, Term::discount) &&
          !has(words, Term::tax)) {
        given.emplace(std::abs(row[0]), label.line->plain);
      }
    }
    if (given.size() != 1 || change_.size() > 1) return std::nullopt;
    const Cents paid = given.begin()->first - (change_.empty() ? 0 : *change_.begin());
    return paid > 0 ? std::optional(Sum{paid, given.begin()->second}) : std::nullopt;
  }

  // The largest, if the others are the same, its parts, or it less another sum on the paper.
  std::optional<Sum> agreed(Sums sums) const {
    std::erase_if(sums, [&, last = sums.back().amount](const Sum& sum) {
      return sum.amount != last && is_rounded(sum.amount, last);
    });
    const Sum largest = std::ranges::max(sums, {}, [](const Sum& sum) { return std::abs(sum.amount); });
    Cents parts = 0;
    bool explained = true;
    for (const Sum& sum : sums) {
      if (sum.amount == largest.amount || sum.amount == 0) continue;
      parts += sum.amount;
      explained &= std::ranges::count(all_, largest.amount - sum.amount) > 0 ||
                   is_made_of(largest.amount - sum.amount, amounts_on(prose_, Term::tax));
    }
    const bool lowered =
        parts != 0 && sums.back().amount != largest.amount && has(prose_.plain, Term::discount);
    if (lowered)
      return is_made_of(largest.amount - sums.back().amount, amounts_on(prose_, Term::discount))
                 ? std::optional(sums.back())
                 : std::nullopt;
    return explained || parts == largest.amount ? std::optional(largest) : std::nullopt;
  }

  // "Net total" is the total where no tax or other total follows it, and a bare "Amount" where the paper has
  // no other sum.
  std::optional<Sum> only_sum() const {
    for (const Label& label : labels_in(prose_.lines, Term::net_total, 0)) {
      const auto goes_on = [](const Line& line) {
        return has(line.plain, Term::tax) || has(line.plain, Term::total);
      };
      const std::vector<Cents> row = amounts_beside(label);
      if (row.size() == 1 && std::none_of(label.line + 1, &prose_.lines.back() + 1, goes_on))
        return Sum{row[0], label.line->plain};
    }
    const Sums sums = sums_labelled(prose_, Term::amount);
    const bool alone = !sums.empty() && std::ranges::count(all_, sums.front().amount) == std::ssize(all_);
    return alone && !awaits_tip() ? std::optional(sums.front()) : std::nullopt;
  }

  std::optional<Sum> by_labels() const {
    if (grand_.empty() && totals_.empty()) return due_.empty() ? only_sum() : without_arrears(agreed(due_));
    const std::optional<Sum> total = agreed(grand_.empty() ? totals_ : grand_);
    if (!total) return std::nullopt;
    for (const Sums* later : {&due_, &totals_}) {
      const bool follows = !later->empty() && later->back().line.data() != total->line.data();
      if (follows && is_rounded(total->amount, later->back().amount)) return later->back();
    }
    for (const Cents rounded : amounts_on(prose_, Term::rounding)) {
      if (rounded > kMostRounded && is_rounded(total->amount, rounded)) return Sum{rounded, total->line};
    }
    if (!grand_.empty() || due_.empty() || due_.back().amount == total->amount) return total;
    // Less is due after a deposit, or after a discount. More is due with tax or a tip, or with an old debt.
    const Cents more = due_.back().amount - total->amount;
    if (more < 0) return is_made_of(-more, amounts_on(prose_, Term::discount)) ? due_.back() : total;
    if (is_made_of(more, amounts_on(prose_, Term::arrears))) return total;
    const bool added =
        is_made_of(more, amounts_on(prose_, Term::tax)) || is_made_of(more, amounts_on(prose_, Term::tip));
    return added ? std::optional(due_.back()) : std::nullopt;
  }

  // What is due may hold an earlier bill, unless the paper shows that one as paid.
  std::optional<Sum> without_arrears(const std::optional<Sum>& due) const {
    const std::vector<Cents> owed = amounts_on(prose_, Term::arrears);
    const bool settled = owed.empty() || owed.back() == 0 ||
                         std::ranges::count(amounts_on(prose_, Term::tendered), owed.back()) > 0;
    return settled ? due : std::nullopt;
  }

  std::set<Cents> changes() const {
    std::set<Cents> found;
    for (const Label& label : labels_in(prose_.lines, Term::change, 0)) {
      if (const std::vector<Cents> row = amounts_beside(label); !row.empty())
        found.insert(std::abs(row.back()));
    }
    return found;
  }

  const Prose& prose_;
  const std::vector<Cents> all_ = amounts_in(prose_.plain);
  const std::set<Cents> change_ = changes();
  const Sums grand_ = sums_labelled(prose_, Term::grand_total);
  Sums totals_ = sums_labelled(prose_, Term::total);
  Sums due_ = sums_labelled(prose_, Term::amount_due);
};

}  // namespace

std::optional<Sum> total_of(const Prose& prose) {
  const Reckoning reckoning(prose);
  const std::optional<Sum> total = reckoning.total();
  return total && prose.scanned && !reckoning.is_borne_out(total->amount) ? std::nullopt : total;
}

}  // namespace deskgate::tools::papers
