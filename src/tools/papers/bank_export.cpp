// A bank's list of transactions, from a CSV file or a sheet. Its columns are known by their heads.
#include <fmt/core.h>

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "tools/papers/money.h"
#include "tools/papers/readers.h"
#include "tools/papers/table.h"

namespace deskgate::tools::papers {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr std::string_view kSheet = "[Sheet: ";

// "Amount (EUR)", "amount_eur" and "Betrag in €" as "amount" and "betrag".
std::string bare_head(const std::string& head) {
  static const RE2 kSpace(R"([\s_]+)");
  static const RE2 kExtra(
      R"( ?[(\[].*| (?:in |en )?(?:eur|euros?|usd|gbp|chf|cad|aud|nzd|czk|pln|sek|dkk|nok|[€$£])$|[.:*]$)");
  std::string bare = plain(head);
  RE2::GlobalReplace(&bare, kSpace, " ");
  RE2::GlobalReplace(&bare, kExtra, "");
  return std::string(trim(bare));
}

// "12.50 DR" as "-12.50", and "12.50 CR" as "+12.50".
void sign_by_suffix(std::string& sum) {
  static const RE2 kSuffixed(R"(([\d.,' ]*\d) ?([a-z]{1,2}))");
  std::string number;
  std::string suffix;
  if (!full_match(sum, kSuffixed, &number, &suffix)) return;
  if (is(suffix, Term::debit_mark)) sum = "-" + number;
  if (is(suffix, Term::credit_mark)) sum = "+" + number;
}

struct Columns {
  explicit Columns(const Row& row) : heads(row) {
    std::ranges::transform(row, std::back_inserter(bare), bare_head);
  }

  std::size_t find(Term term, bool (*fits)(std::string_view, Term) = is) const {
    const auto found = std::ranges::find_if(bare, [&](const std::string& head) { return fits(head, term); });
    return found == bare.end() ? kNone : found - bare.begin();
  }

  std::size_t date() const {
    const std::size_t booked = find(Term::booking_column);
    return booked != kNone ? booked : find(Term::date, has);
  }

  bool split() const { return find(Term::debit_column) != kNone && find(Term::credit_column) != kNone; }

  bool are_a_banks() const {
    const bool named = find(Term::payee_column) != kNone || find(Term::description_column) != kNone ||
                       find(Term::balance_column) != kNone || find(Term::currency_column) != kNone;
    return date() != kNone && (split() || (named && find(Term::amount_column) != kNone));
  }

  Row heads;
  Row bare;
};

struct Transaction {
  // Its place in the file, from 1.
  std::size_t place;
  Row original;
  Row cells;

  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : "";
  }
};

class Export {
 public:
  // Takes its rows off `rows`, up to the next sheet or the next table that has other heads.
  Export(std::string_view title, Columns columns, std::size_t head_place, std::string_view& rows,
         char delimiter)
      : columns_(std::move(columns)), title_(plain(title)) {
    const std::size_t date = columns_.date();
    for (std::size_t place = head_place + 1; !rows.empty() && !rows.starts_with(kSheet); ++place) {
      const std::string_view from_here = rows;
      Transaction row{.place = place, .original = take_row(rows, delimiter)};
      for (const std::string& cell : row.original) row.cells.emplace_back(trim(plain(cell)));
      if (out_ < row.cells.size()) sign_by_suffix(row.cells[out_]);
      // Blank rows, sums, remarks and repeated heads have no digit where the date is.
      const bool dated = row[date].find_first_of("0123456789") != kNone;
      if (!dated && row.original != columns_.heads && Columns(row.original).are_a_banks()) {
        rows = from_here;
        break;
      }
      const auto unbooked = [](const std::string& cell) {
        return is(cell, Term::unbooked) || is(cell, Term::balance_row);
      };
      if (dated && std::ranges::none_of(row.cells, unbooked)) rows_.push_back(std::move(row));
    }
    names_ = name_columns();
  }

  Paper read() const {
    Paper paper{.kind = Kind::bank_export};
    const std::optional<char> mark = decimal_mark();
    if (!mark) return doubted(paper, "Its sums do not show whether the point or the comma marks decimals.");
    const std::size_t direction = direction_column();
    const std::optional<int> sign = direction != kNone || split_ ? 1 : sign_of_spending(*mark);
    if (!sign) return doubted(paper, "It does not show which sums were spent and which received.");

    const std::size_t date_column = columns_.date();
    const Dates dates(column_text(date_column), title_);
    const std::string usual_currency = currency_in(plain(columns_.heads.at(out_)), title_);
    for (const Transaction& row : rows_) {
      const bool blank = row[out_].empty() && row[in_].empty();
      if (blank && split_) continue;
      const std::vector<WrittenDate> date = dates.in_cell(row[date_column]);
      const std::optional<Cents> spent = spent_in(row, *mark, direction);
      if (!date.empty() && date.front().iso.empty()) return doubted(paper, kAmbiguousDate);
      // More cells than heads: a delimiter inside a cell has moved the others.
      const bool shifted = row.cells.size() > columns_.heads.size() && !row[columns_.heads.size()].empty();
      if (date.empty() || !spent || blank || shifted) {
        if (paper.doubt.empty())
          paper.doubt = fmt::format("Row {} is left out: its date or sum cannot be read.", row.place);
        continue;
      }
      std::string currency = currency_named(row[currency_]);
      if (currency.empty()) currency = currency_in(fmt::format("{} {}", row[out_], row[in_]));
      paper.expenses.push_back(
          {date.front().iso, *spent * *sign, currency.empty() ? usual_currency : currency, merchant_in(row)});
    }
    return paper;
  }

 private:
  static Paper doubted(const Paper& paper, std::string_view why) {
    return {.kind = paper.kind, .doubt = std::string(why)};
  }

  std::string column_text(std::size_t column) const {
    std::string text;
    for (const Transaction& row : rows_) text.append(row[column]).append("\n");
    return text;
  }

  // Zero if no sum needs it. None if one does, and the others do not tell.
  std::optional<char> decimal_mark() const {
    static const RE2 kDecimals(R"(([.,])\d\d?(?:[^\d.,]|$))");
    static const RE2 kOpen(R"((?m)^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$)");
    const std::string sums =
        column_text(out_) + column_text(in_) + column_text(columns_.find(Term::balance_column));
    if (char mark = 0; partial_match(sums, kDecimals, &mark)) return mark;
    return partial_match(sums, kOpen) ? std::nullopt : std::optional('\0');
  }

  bool marks_direction(std::size_t column) const {
    return std::ranges::all_of(rows_, [&](const Transaction& row) {
      return is(row[column], Term::debit_mark) || is(row[column], Term::credit_mark);
    });
  }

  // The column that says "debit" or "credit" in every row, where the sums have no sign.
  std::size_t direction_column() const {
    if (split_ || column_text(out_).find('-') != kNone) return kNone;
    for (std::size_t column = 0; column < columns_.heads.size(); ++column) {
      // A card's type is "debit" or "credit" too.
      if (marks_direction(column) && columns_.bare[column].find("card") == kNone) return column;
    }
    return kNone;
  }

  // Accounts write spending as negative. Some cards write it as positive, and their repayments as negative.
  std::optional<int> sign_of_spending(char mark) const {
    const bool positives_lead = std::ranges::count(column_text(out_), '-') * 2 < std::ssize(rows_);
    if (positives_lead && columns_.find(Term::card_column) != kNone) return 1;
    std::optional<int> sign;
    for (const Transaction& row : rows_) {
      if (row[out_].starts_with('-') || amount_of(row[out_], mark).value_or(0) < 0) sign = -1;
      if (row[out_].starts_with('-') && positives_lead && has(plain(merchant_in(row)), Term::repayment))
        return 1;
    }
    const bool all_credits =
        std::ranges::all_of(rows_, [&](const Transaction& row) { return row[out_].starts_with('+'); });
    return all_credits ? -1 : sign;
  }

  std::optional<Cents> spent_in(const Transaction& row, char mark, std::size_t direction) const {
    const auto amount = [&](std::size_t column) {
      return row[column].empty() || row[column] == "-" ? 0 : amount_of(row[column], mark);
    };
    const std::optional<Cents> out = amount(out_);
    const std::optional<Cents> in = amount(in_);
    if (!out || !in) return std::nullopt;
    if (split_) return std::abs(*out) - std::abs(*in);
    return is(row[direction], Term::credit_mark) ? -*out : *out;
  }

  std::string merchant_in(const Transaction& row) const {
    for (const std::size_t column : names_) {
      std::string name = row[column].empty() ? "" : name_from(row.original[column]);
      if (!name.empty()) return name;
    }
    return "";
  }

  // The columns that may name the other party, the best first.
  std::vector<std::size_t> name_columns() const {
    std::vector<std::size_t> found;
    for (const Term term : {Term::payee_column, Term::description_column}) {
      for (std::size_t column = 0; column < columns_.bare.size(); ++column) {
        if (is(columns_.bare[column], term) && !marks_direction(column)) found.push_back(column);
      }
    }
    // One that never changes names the account's own holder.
    std::ranges::stable_partition(found, [&](std::size_t column) {
      return std::ranges::any_of(
          rows_, [&](const Transaction& row) { return row[column] != rows_.front()[column]; });
    });
    return found;
  }

  Columns columns_;
  std::string title_;
  std::vector<Transaction> rows_;
  bool split_ = columns_.split();
  std::size_t out_ = columns_.find(split_ ? Term::debit_column : Term::amount_column);
  std::size_t in_ = split_ ? columns_.find(Term::credit_column) : kNone;
  std::size_t currency_ = columns_.find(Term::currency_column);

  std::vector<std::size_t> names_;
};

// The head under which a plain cell would stand. "-" is for one that says "debit".
std::string head_for(const std::string& cell) {
  static const RE2 kSum(R"([-+]?[€$£]?[-+]?\d[\d.,']*[.,]\d\d)");
  static const RE2 kWords(R"(\pL{3})");
  const std::vector<WrittenDate> dates = Dates("", "").in(cell);
  if (!dates.empty() && dates[0].text.size() == cell.size()) return "date";
  if (full_match(cell, kSum)) return "amount";
  if (cell.size() > 1 && is(cell, Term::debit_mark)) return "-";
  return partial_match(cell, kWords) ? "description" : "";
}

// Some banks write no heads. Then the first rows must agree: a date, a sum with its cents, and words. One
// sum must be negative, or a column say "debit".
std::optional<Row> heads_by_content(std::string_view text, char delimiter) {
  constexpr int kRowsToAgree = 20;
  Row heads;
  bool has_debit = false;
  for (int count = 0; count < kRowsToAgree && !trim(text).empty(); ++count) {
    Row row = take_row(text, delimiter);
    if (row == Row(1)) continue;
    for (std::string& cell : row) {
      const std::string content = plain(cell);
      cell = head_for(content);
      has_debit |= cell == "-" || (cell == "amount" && content.find('-') != kNone);
    }
    const auto place = [](const Row& in, const char* head) {
      return std::ranges::find(in, head) - in.begin();
    };
    if (heads.empty()) heads = row;
    const bool whole = std::ranges::count(row, "date") > 0 && std::ranges::count(row, "amount") > 0;
    if (!whole || place(row, "date") != place(heads, "date") ||
        place(row, "amount") != place(heads, "amount"))
      return std::nullopt;
  }
  return has_debit && Columns(heads).are_a_banks() ? std::optional(heads) : std::nullopt;
}

// Takes the table that `text` begins with off it, if that is a bank's.
std::optional<Paper> take_table(std::string_view& text) {
  constexpr std::size_t kMostTitleRows = 40;
  constexpr std::size_t kMostTitleBytes = 16'000;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const std::string_view top = text.substr(0, kMostTitleBytes);
    std::string_view rest = top;
    for (std::size_t place = 1; place <= kMostTitleRows && !rest.empty(); ++place) {
      const std::string_view above(top.begin(), rest.begin());
      const Row heads = take_row(rest, delimiter);
      if (heads.size() < 3) continue;
      Columns columns(heads);
      // An invoice's items can have the same heads.
      if (!columns.are_a_banks() || has(plain(above), Term::invoice)) continue;
      const std::size_t read = top.size() - rest.size();
      text.remove_prefix(read);
      return Export(top.substr(0, read), std::move(columns), place, text, delimiter).read();
    }
    if (const std::optional<Row> heads = heads_by_content(top, delimiter))
      return Export("", Columns(*heads), 0, text, delimiter).read();
  }
  return std::nullopt;
}

}  // namespace

std::optional<Paper> read_bank_export(std::string_view text) {
  constexpr int kMostTables = 500;
  std::optional<Paper> whole;
  for (int count = 0; count < kMostTables && !text.empty(); ++count) {
    const std::optional<Paper> table = take_table(text);
    if (!table) text.remove_prefix(std::min(text.find(kSheet, 1), text.size()));
    if (!table) continue;
    if (!whole) whole = Paper{.kind = Kind::bank_export};
    std::ranges::copy(table->expenses, std::back_inserter(whole->expenses));
    if (whole->doubt.empty()) whole->doubt = table->doubt;
  }
  if (whole && !text.empty()) whole->doubt = fmt::format("Only its first {} tables were read.", kMostTables);
  if (whole) mark_rows(*whole);
  return whole;
}

}  // namespace deskgate::tools::papers
