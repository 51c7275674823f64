#include "tools/papers/money.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/pattern.h"
#include "tools/papers/vocabulary.h"

namespace deskgate::tools::papers {
namespace {

constexpr std::string_view kCodes =
    "eur|usd|gbp|chf|cad|aud|nzd|jpy|cny|inr|sek|nok|dkk|pln|czk|huf|mxn|brl|zar|sgd|hkd|krw|ils|aed|ars|clp|"
    "myr|idr|thb|uah|bgn|isk|twd|vnd|ngn|egp|qar|pkr|rsd";

const std::string& currency_pattern() {
  static const std::string kPattern = fmt::format(
      R"((?:(?:\b(?:us|ca?|au?|nz|hk|r|s))?\$|[€£¥₹₩₪₺₱₽฿₫]|\bzł|\b(?:rs|sfr)\b\.?|\brm\b|\beuros?\b|\b(?:{})\b))",
      kCodes);
  return kPattern;
}

std::string code_of(std::string_view sign) {
  static const std::map<std::string_view, std::string_view> kSigns{
      {"€", "eur"},  {"euro", "eur"}, {"euros", "eur"}, {"£", "gbp"},   {"¥", "jpy"},   {"₹", "inr"},
      {"₩", "krw"},  {"₪", "ils"},    {"zł", "pln"},    {"rs", "inr"},  {"rs.", "inr"}, {"us$", "usd"},
      {"c$", "cad"}, {"ca$", "cad"},  {"a$", "aud"},    {"au$", "aud"}, {"nz$", "nzd"}, {"hk$", "hkd"},
      {"r$", "brl"}, {"s$", "sgd"},   {"₺", "try"},     {"₱", "php"},   {"₽", "rub"}, {"฿", "thb"},
      {"₫", "vnd"},  {"sfr", "chf"},  {"sfr.", "chf"},  {"rm", "myr"}};
  const auto found = kSigns.find(sign);
  std::string code(found != kSigns.end() ? found->second : sign);
  for (char& letter : code) letter = static_cast<char>(std::toupper(letter));
  return code;
}

}  // namespace

std::string decimal(Cents amount) {
  return fmt::format("{}{}.{:02}", amount < 0 ? "-" : "", std::abs(amount) / 100, std::abs(amount) % 100);
}

std::optional<Cents> amount_of(std::string_view plain, char decimal_mark) {
  static const RE2 kCurrency(fmt::format("{}|{}", currency_pattern(), kCodes));
  static const RE2 kParts(R"( *([-+(]?) *([\d.,' ]*\d)(?:[.,]-+)? *([-)]?) *)");
  // Nine digits at most: no account's number passes for a sum.
  static const RE2 kNumber(
      R"((\d{0,9}|[1-9]\d{0,2}(?:[., ']\d{3}){1,2}|\d\d?(?:,\d\d){1,2},\d{3})(?:([.,])(\d\d?)(0*))?)");
  static const RE2 kOneMark(R"([1-9]\d{0,2}[.,]\d{3})");
  std::string text(plain);
  RE2::GlobalReplace(&text, kCurrency, "");
  std::string before;
  std::string number;
  std::string after;
  if (!full_match(text, kParts, &before, &number, &after)) return std::nullopt;
  if (full_match(number, kOneMark)) {
    // Spell out which kind of mark it is.
    number += number[number.size() - 4] == decimal_mark ? "0"
              : number[number.size() - 4] == '.'        ? ",00"
                                                        : ".00";
  }
  std::string whole;
  std::string mark;
  std::string fraction;
  if (!full_match(number, kNumber, &whole, &mark, &fraction)) return std::nullopt;
  if (!mark.empty() && whole.find(mark) != std::string::npos) return std::nullopt;
  std::erase_if(whole, [](char sign) { return sign < '0' || sign > '9'; });
  fraction.resize(2, '0');
  const Cents amount = std::stoll(whole + fraction);
  return before == "-" || after == "-" || (before == "(" && after == ")") ? -amount : amount;
}

std::vector<Cents> amounts_in(std::string_view plain) {
  static const RE2 kCandidate(fmt::format(
      R"(-?(?:(?:{0}|{1}) *-?)?(?:\d{{1,3}}(?: \d{{3}})+\b|\d+)(?:[.,'/:]\d+)*(?:,-+|-\B)?(?: ?(?:%|{0}|(?:{1})\b))?)",
      currency_pattern(), kCodes));
  static const RE2 kCurrency(fmt::format("{}|{}", currency_pattern(), kCodes));
  static const RE2 kHasCents(R"(\d[.,](?:\d\d(?:\D|$)|-))");
  static const RE2 kRunsOn(R"(^\d(?:[a-z]|[.,] ?[a-z]?\d| [.,]\d))");
  std::vector<Cents> amounts;
  for (std::string_view candidate : matches(plain, kCandidate)) {
    // A row of dashes that leads up to a sum is no minus.
    if (candidate.starts_with('-') && candidate.data() != plain.data() && *(candidate.data() - 1) == '-')
      candidate.remove_prefix(1);
    const std::optional<Cents> amount = amount_of(candidate);
    // "$1u.50" is a misread sum. "1.50A" has its tax class.
    const bool cut_short =
        partial_match({candidate.end() - 1, plain.end()}, kRunsOn) && !partial_match(candidate, kHasCents);
    if (amount && !cut_short && (partial_match(candidate, kHasCents) || partial_match(candidate, kCurrency)))
      amounts.push_back(*amount);
  }
  return amounts;
}

std::string currency_named(std::string_view plain) {
  static const RE2 kCode("[a-z]{3}");
  return full_match(plain, kCode) ? code_of(plain) : currency_in(plain);
}

std::string currency_in(std::string_view near, std::string_view whole) {
  static const RE2 kCurrency(currency_pattern());
  static const RE2 kJoined(fmt::format(R"(\b({0}|rm)(\d+[.,])|([.,]\d\d)({0})\b)", kCodes));
  static const RE2 kDollar(R"(\b(?:usd|cad|aud|nzd|sgd|hkd|mxn|ars|clp)\b)");
  std::map<std::string, int> counts;
  std::string spaced(near);
  RE2::GlobalReplace(&spaced, kJoined, R"(\1 \2\3 \4)");
  for (const std::string_view sign : matches(spaced, kCurrency)) ++counts[code_of(sign)];
  if (counts.empty()) return whole.empty() ? "" : currency_in(whole);
  std::string code =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
  if (code != "$") return code;
  const std::vector<std::string_view> dollars = matches(whole.empty() ? near : whole, kDollar);
  return dollars.empty() ? "USD" : code_of(dollars.front());
}

}  // namespace deskgate::tools::papers
