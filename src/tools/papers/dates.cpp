#include "tools/papers/dates.h"

#include <fmt/format.h>

#include <chrono>
#include <deque>

#include "base/date.h"
#include "base/pattern.h"
#include "tools/papers/vocabulary.h"

namespace deskgate::tools::papers {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day day_of(int year, int month, int day) {
  return chrono::year(year) / month / day;
}

chrono::year_month_day day_of(const std::string& iso) {
  return day_of(std::stoi(iso), std::stoi(iso.substr(5)), std::stoi(iso.substr(8)));
}

const std::string& any_month() {
  static const std::string kNames = [] {
    std::vector<std::string> names(12);
    for (std::size_t month = 0; month < names.size(); ++month) names[month] = month_names(month);
    return fmt::format("(?:{})", fmt::join(names, "|"));
  }();
  return kNames;
}

// From 1; 0 if the text names none.
int month_in(std::string_view text) {
  static const std::deque<RE2> kMonths = [] {
    std::deque<RE2> all;
    while (all.size() < 12)
      all.emplace_back(fmt::format("(?:^|[^a-z])(?:{})(?:[^a-z]|$)", month_names(all.size())));
    return all;
  }();
  const auto found =
      std::ranges::find_if(kMonths, [&](const RE2& names) { return partial_match(text, names); });
  return found == kMonths.end() ? 0 : static_cast<int>(found - kMonths.begin()) + 1;
}

// A date, read both ways. A way that gives no day is empty.
struct Readings {
  std::string_view text;
  std::string day_first;
  std::string month_first;
  // Only its order decides.
  bool open = false;
};

Readings readings_of(std::string_view text) {
  static const RE2 kNumber(R"(\d+)");
  static const RE2 kDigitsOnly(R"([\d ./-]+)");
  // Between slashes, a space is OCR's.
  std::string tight(text);
  if (std::ranges::count(text, '/') == 2) std::erase(tight, ' ');
  const std::vector<std::string_view> parts = matches(tight, kNumber);
  const auto number = [&](std::size_t part) { return std::stoi(std::string(parts[part])); };
  const auto sure = [&](const std::string& iso) { return Readings{text, iso, iso}; };
  if (parts.size() == 1) return sure(iso_date(number(0) / 10000, number(0) / 100 % 100, number(0) % 100));
  if (!full_match(text, kDigitsOnly)) return sure(iso_date(number(1), month_in(text), number(0)));
  if (parts[0].size() == 4) return sure(iso_date(number(0), number(1), number(2)));
  const std::string day_first = iso_date(number(2), number(1), number(0));
  // Nobody who writes dots, or only spaces, puts the month first.
  if (text.find_first_of("/-") == std::string::npos && !day_first.empty()) return sure(day_first);
  return {text, day_first, iso_date(number(2), number(0), number(1)), true};
}

std::vector<Readings> readings_in(std::string_view plain) {
  static const RE2 kDate(fmt::format(
      R"(\b(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:\d\d? ?/ ?\d ?\d? ?/ ?|\d\d?-\d\d?-|\d\d?\. ?\d\d?\. ?){1}\b|\d\d \d\d (?:19|20)\d\d\b)"
      R"(|\d\d?(?:st|nd|rd|th|er|\.)?[ /-]*(?:de |of |day of )?{0}\.?(?: ?/ ?[a-z]+)?[ ,/-]*(?:del? )?{1}\b)"
      R"(|{0}\.? +\d\d?(?:st|nd|rd|th)?[ ,]+(?:19|20)\d\d\b)|^20\d{{6}}$)",
      any_month(), R"((?:(?:19|20)\d\d|\d\d))"));
  std::vector<Readings> found;
  for (const std::string_view text : matches(plain, kDate)) {
    Readings readings = readings_of(text);
    if (!readings.day_first.empty() || !readings.month_first.empty()) found.push_back(std::move(readings));
  }
  return found;
}

}  // namespace

Dates::Dates(std::string_view plain, std::string_view context) {
  static const RE2 kAmericanAddress(
      R"([a-z],? +(?:a[klrz]|c[aot]|d[ce]|fl|ga|hi|i[adln]|k[sy]|la|m[adeinost]|n[cdehjmvy]|o[hkr]|pa|ri|s[cd]|t[nx])"
      R"(|ut|v[at]|w[aivy]),? +\d{5}\b)");
  // Not the euro, in which American firms bill too.
  static const RE2 kLocalMoney(R"([£₹]|\b(?:aud|nzd|inr|sgd|zar|myr|rm|abn)(?:\b|\d+\.))");
  bool day_first = false;
  bool month_first = false;
  for (const Readings& readings : readings_in(plain)) {
    day_first |= readings.open && readings.month_first.empty();
    month_first |= readings.open && readings.day_first.empty();
  }
  if (!day_first && !month_first) {
    day_first = language_of(context).day_first || partial_match(context, kLocalMoney);
    month_first = context.find("€") == std::string::npos && partial_match(context, kAmericanAddress);
  }
  if (day_first != month_first) order_ = day_first ? Order::day_first : Order::month_first;
}

std::vector<WrittenDate> Dates::in(std::string_view plain) const {
  std::vector<WrittenDate> dates;
  for (const auto& [text, day_first, month_first, open] : readings_in(plain)) {
    if (day_first.empty() || month_first.empty() || day_first == month_first) {
      dates.push_back({std::max(day_first, month_first), text});
    } else {
      dates.push_back({order_ == Order::unknown     ? ""
                       : order_ == Order::day_first ? day_first
                                                    : month_first,
                       text});
    }
  }
  return dates;
}

std::vector<WrittenDate> Dates::in_cell(std::string_view plain) const {
  static const RE2 kSerial(R"(([345]\d{4})(?:[.,]\d+)?)");
  int days = 0;
  if (!full_match(plain, kSerial, &days)) return in(plain);
  return {{iso8601(chrono::sys_days(day_of(1899, 12, 30)) + chrono::days(days)).substr(0, 10), plain}};
}

std::string iso_date(int year, int month, int day) {
  if (year < 100) year += year < 70 ? 2000 : 1900;
  const bool real = year >= 1900 && year < 2200 && day_of(year, month, day).ok();
  return real ? fmt::format("{}-{:02}-{:02}", year, month, day) : "";
}

std::string months_after(const std::string& iso, int months) {
  const chrono::year_month_day later = day_of(iso) + chrono::months(months);
  const chrono::day last = (later.year() / later.month() / chrono::last).day();
  return iso_date(static_cast<int>(later.year()), static_cast<int>(static_cast<unsigned>(later.month())),
                  static_cast<int>(static_cast<unsigned>(std::min(later.day(), last))));
}

int days_between(const std::string& earlier, const std::string& later) {
  return static_cast<int>((chrono::sys_days(day_of(later)) - chrono::sys_days(day_of(earlier))).count());
}

}  // namespace deskgate::tools::papers
