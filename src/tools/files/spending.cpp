#include <fmt/core.h>

#include <algorithm>

#include "tools/files/answers.h"
#include "tools/numbers/paths.h"
#include "tools/papers/dates.h"
#include "tools/papers/lines.h"
#include "tools/papers/money.h"

namespace deskgate::tools::files {
namespace {

using papers::Cents;
using papers::Expense;

struct Item {
  const Filed* filed;
  const Expense* expense;
  // Other papers that show the same purchase.
  std::vector<const Filed*> copies;
  bool met_at_bank = false;
};

// A bank writes "ACME STORE 12" for "Acme Inc.", and a scan may lose a letter.
bool names_alike(const std::string& name, const std::string& other) {
  static const RE2 kWord(R"([\pL\d]{3,})");
  const std::string plain_name = papers::plain(name);
  const std::string plain_other = papers::plain(other);
  const std::vector<std::string_view> words = papers::matches(plain_name, kWord);
  return plain_name == plain_other || std::ranges::any_of(words, [&](std::string_view word) {
           return word != "the" && !papers::is(word, papers::Term::company) &&
                  plain_other.find(word) != std::string::npos;
         });
}

bool same_currency(const Expense& one, const Expense& other) {
  return one.currency == other.currency || one.currency.empty() || other.currency.empty();
}

// Gathers purchases, each once. Receipts come first, so that bank rows find them.
class Ledger {
 public:
  void add_receipt(const Filed& filed, const Expense& expense) {
    std::vector<std::size_t>& alike = receipts_[{expense.total, papers::days_between(kEpoch, expense.date)}];
    for (const std::size_t place : alike) {
      const Expense& known = *items[place].expense;
      const bool marked = !known.mark.empty() && !expense.mark.empty();
      const bool nameless = known.merchant.empty() || expense.merchant.empty();
      if (!same_currency(known, expense) || (marked && known.mark != expense.mark)) continue;
      if ((marked && nameless) || names_alike(known.merchant, expense.merchant))
        return items[place].copies.push_back(&filed);
    }
    alike.push_back(items.size());
    items.push_back({&filed, &expense});
  }

  void add_bank_row(const Filed& filed, const Expense& expense) {
    // Exports overlap, and a card payment is booked a few days after its receipt.
    const auto [row, fresh] = rows_.try_emplace(
        {expense.total, expense.date, expense.currency, expense.merchant, expense.mark}, items.size());
    if (fresh) row->second = receipt_for(expense);
    if (row->second == items.size()) return items.push_back({&filed, &expense});
    items[row->second].copies.push_back(&filed);
  }

  std::vector<Item> items;

 private:
  static constexpr const char* kEpoch = "1970-01-01";
  static constexpr int kDaysToBook = 5;
  static constexpr int kDaysToPay = 45;

  // The end of `items` if there is none.
  std::size_t receipt_for(const Expense& row) {
    const int day = papers::days_between(kEpoch, row.date);
    const auto end = receipts_.upper_bound({row.total, day});
    for (auto alike = receipts_.lower_bound({row.total, day - kDaysToPay}); alike != end; ++alike) {
      for (const std::size_t place : alike->second) {
        Item& item = items[place];
        const bool in_time =
            item.filed->paper->kind == papers::Kind::invoice || day - alike->first.second <= kDaysToBook;
        if (item.met_at_bank || !in_time || row.merchant.empty() || !same_currency(*item.expense, row) ||
            !names_alike(item.expense->merchant, row.merchant)) {
          continue;
        }
        item.met_at_bank = true;
        return place;
      }
    }
    return items.size();
  }

  std::map<std::pair<Cents, int>, std::vector<std::size_t>> receipts_;
  std::map<std::tuple<Cents, std::string_view, std::string_view, std::string_view, std::string_view>,
           std::size_t>
      rows_;
};

std::vector<Item> items_in(const Shelf& shelf, const Period& period) {
  Ledger ledger;
  for (const bool bank : {false, true}) {
    for (const Filed& filed : shelf.papers) {
      if ((filed.paper->kind == papers::Kind::bank_export) != bank) continue;
      for (const Expense& expense : filed.paper->expenses)
        bank ? ledger.add_bank_row(filed, expense) : ledger.add_receipt(filed, expense);
    }
  }
  std::erase_if(ledger.items, [&](const Item& item) {
    return item.expense->date < period.from || item.expense->date > period.to;
  });
  std::ranges::stable_sort(ledger.items, std::greater(),
                           [](const Item& item) { return std::string_view(item.expense->date); });
  return std::move(ledger.items);
}

// Sums by `field` and currency, since currencies are never added up.
void add_sums(json::object& result, const std::vector<Item>& items, const std::string& field,
              std::string_view (*group_of)(const Expense&)) {
  constexpr std::size_t kMostSums = 120;
  struct Sum {
    Cents spent = 0;
    Cents received = 0;
    std::size_t count = 0;
  };
  using Key = std::pair<std::string_view, std::string_view>;
  std::map<Key, Sum, std::greater<>> groups;
  for (const Item& item : items) {
    Sum& sum = groups[{group_of(*item.expense), item.expense->currency}];
    (item.expense->total > 0 ? sum.spent : sum.received) += std::abs(item.expense->total);
    ++sum.count;
  }
  std::vector<std::pair<Key, Sum>> sums(groups.begin(), groups.end());
  if (field != "month")
    std::ranges::stable_sort(sums, std::greater(), [](const auto& sum) { return sum.second.spent; });
  json::array listed;
  for (const auto& [key, sum] : std::span(sums).first(std::min(sums.size(), kMostSums))) {
    json::object one;
    one[field] = or_null(key.first);
    one.insert({{"currency", or_null(key.second)},
                {"total", papers::decimal(sum.spent - sum.received)},
                {"spent", papers::decimal(sum.spent)},
                {"received", papers::decimal(sum.received)},
                {"count", sum.count}});
    listed.push_back(std::move(one));
  }
  result["by_" + field] = std::move(listed);
  if (sums.size() > kMostSums)
    result["by_" + field + "_left_out"] =
        fmt::format("{} more. Ask for a shorter period.", sums.size() - kMostSums);
}

json::object describe(const Item& item) {
  constexpr std::size_t kMostCopies = 10;
  const Expense& expense = *item.expense;
  json::object one{{"path", numbers::mask_path(item.filed->path)},
                   {"date", expense.date},
                   {"total", papers::decimal(expense.total)},
                   {"currency", or_null(expense.currency)},
                   {"merchant", or_null(expense.merchant)}};
  json::array copies;
  for (const Filed* copy : std::span(item.copies).first(std::min(item.copies.size(), kMostCopies)))
    copies.emplace_back(numbers::mask_path(copy->path));
  if (!copies.empty()) one["also_in"] = std::move(copies);
  return one;
}

}  // namespace

json::object spending(const Index& index, const api::Spending& request) {
  const Period period(request.from, request.to);
  const Shelf shelf(index);
  const std::vector<Item> items = items_in(shelf, period);
  json::object result;
  add_sums(result, items, "currency",
           [](const Expense& expense) { return std::string_view(expense.currency); });
  add_sums(result, items, "month",
           [](const Expense& expense) { return std::string_view(expense.date).substr(0, 7); });
  add_sums(result, items, "merchant",
           [](const Expense& expense) { return std::string_view(expense.merchant); });
  json::array listed;
  for (auto [place, end] = page_of(items.size(), request.paging, result); place < end; ++place)
    listed.push_back(describe(items[place]));
  result["items"] = std::move(listed);
  shelf.add_doubts(result, {papers::Kind::invoice, papers::Kind::receipt, papers::Kind::bank_export});
  add_progress(result, shelf.progress);
  return result;
}

}  // namespace deskgate::tools::files
