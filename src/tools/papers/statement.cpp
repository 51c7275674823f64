// A bank's or a card's statement as it is printed. Layouts vary without end, so its rows count only if they
// lead from its opening balance to its closing one.
#include <algorithm>

#include "base/pattern.h"
#include "base/utf8.h"
#include "tools/papers/money.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

// A sum at the end of a line. Money in is positive.
struct Figure {
  Cents amount;
  // Whether a sign, a letter, its column or its section says which way it went.
  bool directed;
  std::string_view text;
};

// The sums with which a line ends, in order.
std::vector<Figure> figures_in(std::string_view line) {
  static const RE2 kLast(
      R"((?:^|\s)(([-+(]? ?(?:[€$£]|eur|chf)? ?-?(?:\d{1,3}(?:[ .,']\d{3})+|\d+)[.,]\d\d(?: ?(?:[€$£]|eur|chf))?(?: ?[-+)])?)(?: {0,3}([a-z]{1,6}))?)\s*$)");
  constexpr std::size_t kMost = 3;
  std::vector<Figure> figures;
  re2::StringPiece whole;
  std::string sum;
  std::string mark;
  while (figures.size() < kMost && partial_match(line, kLast, &whole, &sum, &mark)) {
    const bool plus = sum.find('+') != std::string::npos;
    std::erase(sum, '+');
    const std::optional<Cents> amount = amount_of(sum);
    const bool debit = is(mark, Term::debit_mark);
    if (!amount || !(mark.empty() || debit || is(mark, Term::credit_mark))) break;
    figures.insert(figures.begin(),
                   {debit ? -*amount : *amount, plus || !mark.empty(), {whole.data(), whole.size()}});
    line = line.substr(0, whole.data() - line.data());
  }
  return figures;
}

class Statement {
 public:
  explicit Statement(const Prose& prose) : prose_(prose), card_(has(prose.plain, Term::card_statement)) {
    for (const Line& line : prose.lines) read(line);
  }

  Paper paper() const {
    Paper paper{.kind = Kind::bank_export};
    std::string written;
    for (const Entry& entry : entries_) written += entry.date + '\n';
    const Dates dates(written + prose_.plain, prose_.plain);
    const std::string currency = currency_in(prose_.plain);
    Cents spent = 0;
    for (const auto& [date, has_year, amount, party] : entries_) {
      const std::string iso = dates.in(date).at(0).iso;
      if (iso.empty() || (!has_year && anchor_.empty()))
        return {.kind = paper.kind, .doubt = std::string(kAmbiguousDate)};
      paper.expenses.push_back({has_year ? iso : in_nearest_year(iso), -amount, currency, party});
      spent -= amount;
    }
    // A card's balance is what is owed.
    if (!opening_ || !closing_ || *opening_ + (card_ ? spent : -spent) != *closing_)
      return {.kind = paper.kind,
              .doubt = "Its rows do not lead from its opening balance to its closing one."};
    mark_rows(paper);
    return paper;
  }

 private:
  struct Entry {
    std::string date;
    bool has_year = false;
    Cents amount = 0;
    std::string party;
  };

  void read(const Line& line) {
    static const RE2 kWord("[a-z]{2}");
    if (has(line.plain, Term::opening_balance) || has(line.plain, Term::closing_balance))
      return read_balances(line);
    // A table of each day's balance has no words.
    if (!has_columns() && !partial_match(line.plain, kWord)) return;
    const std::vector<Figure> figures = figures_in(line.plain);
    std::string_view rest = line.plain;
    const bool dated = take_date(rest);
    if (!dated && figures.empty()) read_heads(line);
    if (!figures.empty())
      rest = rest.substr(0, std::max<std::ptrdiff_t>(figures[0].text.data() - rest.data(), 0));
    const std::vector<std::string_view> words = cells_of(rest);
    if (dated) next_.party.clear();
    if (next_.party.empty() && !words.empty() && (dated || !figures.empty() || has_columns()))
      next_.party = name_from(line.original_of(rest));
    // Some statements print a day's date once. Only the columns then show what is a row.
    const bool sums_up =
        !words.empty() && (is(words[0], Term::balance_row) || (!dated && has(rest, Term::total)));
    if (figures.empty() || sums_up || next_.date.empty() || (!dated && !has_columns())) return;
    if (const std::optional<Cents> amount = amount_in(line, figures)) {
      next_.amount = *amount;
      entries_.push_back(next_);
      next_.party.clear();
      if (running_) *running_ += *amount;
    }
  }

  // The first opens, and the last closes. The two may share a line.
  void read_balances(const Line& line) {
    const std::string_view whole = line.plain;
    const std::vector<std::string_view> closings = matches(whole, pattern(Term::closing_balance));
    const std::size_t second = closings.empty() ? 0 : closings.back().data() - whole.data();
    if (has(whole.substr(0, second), Term::opening_balance)) {
      read_balance(line, whole.substr(0, second));
      return read_balance(line, whole.substr(second));
    }
    read_balance(line, whole);
  }

  void read_balance(const Line& line, std::string_view part) {
    const std::vector<Cents> amounts = amounts_in(part);
    const std::vector<Figure> figures = figures_in(part);
    if (amounts.empty()) return;
    Cents amount = figures.empty() ? amounts.front() : figures.back().amount;
    // With no column of its own, an overdrawn balance stands among the debits.
    if (!figures.empty() && has_columns() && !columns_.contains(Term::balance_column) &&
        column_under(figures.back(), line) == Term::debit_column)
      amount = -std::abs(amount);
    if (!opening_ && has(part, Term::opening_balance)) {
      opening_ = running_ = amount;
    } else if (has(part, Term::closing_balance)) {
      closing_ = amount;
    }
  }

  void read_heads(const Line& line) {
    std::map<Term, std::ptrdiff_t> found;
    for (const std::string_view cell : cells_of(line.plain)) {
      for (const Term term : {Term::debit_column, Term::credit_column, Term::balance_column}) {
        if (has(cell, term) && cell.size() < 25) found[term] = end_of(cell, line);
      }
    }
    if (found.contains(Term::debit_column) && found.contains(Term::credit_column) &&
        found[Term::debit_column] != found[Term::credit_column]) {
      columns_ = std::move(found);
    } else if (cells_of(line.plain).size() == 1 &&
               std::ranges::count(line.plain, ' ') - line.plain.find_first_not_of(' ') < 6) {
      if (has(line.plain, Term::debit_section)) section_ = -1;
      if (has(line.plain, Term::credit_section)) section_ = 1;
    }
  }

  // Takes the date, or the two, with which a row begins. Many have no year.
  bool take_date(std::string_view& rest) {
    static const RE2 kShort(R"(^(?:\d\d?[./-]\d\d?\.?|\d\d?\.? ?[a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?)(?:\s|$))");
    bool dated = false;
    for (int count = 0; count < 2; ++count) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
      const std::vector<WrittenDate> whole =
          prose_.dates.in(cells_of(rest).empty() ? rest : cells_of(rest)[0]);
      const bool has_year = !whole.empty() && whole[0].text.data() == rest.data();
      const std::vector<std::string_view> start = matches(rest.substr(0, 14), kShort);
      if (!has_year && start.empty()) break;
      const std::string_view text =
          has_year ? whole[0].text : start[0].substr(0, start[0].find_last_not_of(" \t") + 1);
      const std::string date = has_year ? std::string(text) : with_leap_year(text);
      if (prose_.dates.in(date).empty()) break;
      if (!std::exchange(dated, true)) next_ = {.date = date, .has_year = has_year};
      rest.remove_prefix(text.size());
    }
    return dated;
  }

  static std::string with_leap_year(std::string_view day) {
    if (day.ends_with('.')) day.remove_suffix(1);
    const std::size_t mark = day.find_first_not_of("0123456789");
    const bool digits_only = day.find_first_not_of("0123456789./-") == std::string::npos;
    return std::string(day) + (digits_only ? day[mark] : ' ') + "2000";
  }

  // The year that brings a day nearest to the statement's first whole date.
  std::string in_nearest_year(const std::string& day) const {
    const auto distance = [&](const std::string& iso) { return std::abs(days_between(anchor_, iso)); };
    const int months = 12 * (std::stoi(anchor_) - std::stoi(day));
    return std::ranges::min(
        {months_after(day, months - 12), months_after(day, months), months_after(day, months + 12)}, {},
        distance);
  }

  std::optional<Cents> amount_in(const Line& line, const std::vector<Figure>& figures) const {
    if (has_columns()) {
      for (const Figure& figure : figures) {
        const std::optional<Term> column = column_under(figure, line);
        if (column == Term::debit_column) return -std::abs(figure.amount);
        if (column == Term::credit_column) return std::abs(figure.amount);
      }
      return std::nullopt;
    }
    // A running balance shows which way the sum in front of it went.
    if (figures.size() > 1 && running_ && !card_) {
      const Cents step = figures.back().amount - *running_;
      if (std::abs(step) == std::abs(figures[figures.size() - 2].amount)) return step;
    }
    const Figure& figure = figures.back();
    if (figure.directed) return figure.amount;
    if (card_) return -figure.amount;
    return section_ != 0 && figure.amount > 0 ? section_ * figure.amount : figure.amount;
  }

  bool has_columns() const { return !columns_.empty(); }

  static std::ptrdiff_t end_of(std::string_view part, const Line& line) {
    return static_cast<std::ptrdiff_t>(column_of(part, line) + utf8::length(part));
  }

  std::optional<Term> column_under(const Figure& figure, const Line& line) const {
    constexpr std::ptrdiff_t kSlack = 12;
    const auto distance = [end = end_of(figure.text, line)](const auto& column) {
      return std::abs(column.second - end);
    };
    const auto nearest = std::ranges::min_element(columns_, {}, distance);
    return distance(*nearest) <= kSlack ? std::optional(nearest->first) : std::nullopt;
  }

  std::string first_date() const {
    for (const WrittenDate& date : prose_.dates.in(prose_.plain)) {
      if (!date.iso.empty()) return date.iso;
    }
    return "";
  }

  const Prose& prose_;
  const bool card_;
  const std::string anchor_ = first_date();
  std::optional<Cents> opening_;
  std::optional<Cents> closing_;
  std::optional<Cents> running_;
  // Where each head ends, since sums are set flush right.
  std::map<Term, std::ptrdiff_t> columns_;
  int section_ = 0;
  Entry next_;
  std::vector<Entry> entries_;
};

}  // namespace

Paper read_statement(const Prose& prose) {
  return Statement(prose).paper();
}

}  // namespace deskgate::tools::papers
