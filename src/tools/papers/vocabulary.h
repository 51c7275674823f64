// The words by which papers are recognised and read. A language is one table: see languages.h.
#pragma once

#include <re2/re2.h>

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate::tools::papers {

enum class Term {
  // Titles, and the words that bear them out.
  passport,
  id_card,
  licence,
  identity_signs,
  insurance,
  insurance_signs,
  lease,
  lease_signs,
  warranty,
  warranty_signs,
  invoice,
  receipt,
  credit_note,
  purchase_signs,
  no_purchase,
  tax_form,
  tax_signs,
  // Sums.
  grand_total,
  total,
  amount_due,
  amount,
  subtotal,
  net_total,
  no_total,
  tax,
  discount,
  included,
  rounding,
  arrears,
  tip,
  tendered,
  change,
  // Dates and spans of time.
  issue_date,
  date,
  service_date,
  other_date,
  expiry,
  until,
  period,
  start_date,
  years,
  months,
  tax_year,
  // Who, and which purchase.
  seller,
  buyer,
  payer,
  authority,
  company,
  reference,
  // The columns of a bank export, and what stands in them.
  booking_column,
  amount_column,
  debit_column,
  credit_column,
  currency_column,
  payee_column,
  description_column,
  balance_column,
  card_column,
  debit_mark,
  credit_mark,
  unbooked,
  balance_row,
  repayment,
  // A printed statement.
  statement,
  statement_signs,
  card_statement,
  opening_balance,
  closing_balance,
  debit_section,
  credit_section
};

// Words are RE2 alternatives in plain letters: lower case, with no accents.
struct Language {
  // Tesseract's name for it.
  std::string_view code;
  // Whether all who write it put the day before the month.
  bool day_first;
  // Frequent words that the other languages lack.
  std::string_view common;
  std::array<std::string_view, 12> months;
  // The words for 1, 2, 3 and so on.
  std::string_view counts;
  std::map<Term, std::string_view> terms;
};

// English comes first, and has every term.
const std::vector<Language>& languages();
// The language with the most words in a plain text.
const Language& language_of(std::string_view plain);

// The term as whole words, in any language.
const RE2& pattern(Term term);
bool has(std::string_view plain, Term term);
bool is(std::string_view plain, Term term);
// Each match, in order.
std::vector<std::string_view> matches(std::string_view text, const RE2& wanted);

// What a word or a numeral counts, as in "two years". Zero if it is neither.
int count_in(std::string_view word);

// The names of a month, counted from 0, in every language.
std::string month_names(std::size_t month);

}  // namespace deskgate::tools::papers
