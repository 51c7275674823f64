#include "tools/apps/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "base/text.h"

namespace deskgate::apps {

std::optional<double> number_in(std::string_view text) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number)
             ? std::optional(number)
             : std::nullopt;
}

std::optional<double> number_shown_in(std::string_view shown) {
  shown.remove_prefix(std::min(shown.find_first_of("-0123456789"), shown.size()));
  std::string number(shown.substr(0, shown.find_last_of("0123456789") + 1));
  std::ranges::replace(number, ',', '.');
  return number_in(number);
}

}  // namespace deskgate::apps
