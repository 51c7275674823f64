// Dates as people write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deskgate::tools::papers {

inline constexpr std::string_view kAmbiguousDate = "Day and month cannot be told apart in its dates.";

struct WrittenDate {
  // ISO 8601. Empty if day and month cannot be told apart.
  std::string iso;
  // A part of the text that it was found in.
  std::string_view text;
};

// Reads the dates of one document.
class Dates {
 public:
  // Whether 03/04 is in April comes from the other dates in the plain text; else from the language, the
  // currency or the address in `context`.
  Dates(std::string_view plain, std::string_view context);

  std::vector<WrittenDate> in(std::string_view plain) const;
  // In a column of dates, where one can also be a spreadsheet's count of days.
  std::vector<WrittenDate> in_cell(std::string_view plain) const;

 private:
  enum class Order { unknown, day_first, month_first };
  Order order_ = Order::unknown;
};

// Empty if there is no such day. A year of two digits lies between 1970 and 2069.
std::string iso_date(int year, int month, int day);
// A day that the later month lacks becomes its last.
std::string months_after(const std::string& iso, int months);
int days_between(const std::string& earlier, const std::string& later);

}  // namespace deskgate::tools::papers
