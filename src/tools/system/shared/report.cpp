#include "tools/system/shared/report.h"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "tools/masking/secrets.h"
#include "tools/numbers/numbers.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::system {
namespace {

// Quotes show where an argument ends, so that all of a password with a space in it is masked.
std::string quoted(const std::string& argument) {
  if (argument.find_first_of(" \t\n\"'&;,}") == std::string::npos) return argument;
  const std::size_t equals = argument.find('=');
  const std::size_t start =
      equals != std::string::npos && is_word(argument.substr(0, equals), "-_.") ? equals + 1 : 0;
  return fmt::format("{}'{}'", argument.substr(0, start),
                     boost::replace_all_copy(masking::mask_secrets(argument.substr(start)), "'", "\\x27"));
}

}  // namespace

std::string shown(const std::string& name) {
  return numbers::mask_numbers(utf8::scrub(name));
}

std::string shown_path(const std::filesystem::path& path) {
  return utf8::scrub(numbers::mask_path(path));
}

std::string shown_command(const std::vector<std::string>& arguments, std::size_t limit) {
  std::string line;
  // A program that sets its own title has it all in the first.
  for (const std::string& argument : arguments) line += line.empty() ? argument : ' ' + quoted(argument);
  // A number that begins within the limit ends within the margin.
  constexpr std::size_t kMargin = 100;
  return shorten(shown(shorten(masking::mask_secrets(utf8::scrub(std::move(line))), limit + kMargin)), limit);
}

std::string duration_text(std::int64_t seconds) {
  const std::int64_t minutes = seconds / 60;
  const std::int64_t hours = minutes / 60;
  const auto pair = [](std::int64_t large, std::string_view unit, std::int64_t small, std::string_view part) {
    return small == 0 ? fmt::format("{} {}", large, unit)
                      : fmt::format("{} {} {} {}", large, unit, small, part);
  };
  if (hours >= 24) return pair(hours / 24, "d", hours % 24, "h");
  if (hours > 0) return pair(hours, "h", minutes % 60, "min");
  return minutes > 0 ? pair(minutes, "min", seconds % 60, "s") : fmt::format("{} s", seconds);
}

std::int64_t percent(double part, double whole) {
  return whole > 0 ? std::llround(100 * part / whole) : 0;
}

bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view one = words.substr(0, words.find(' '));
    if (one.ends_with('*') ? word.starts_with(one.substr(0, one.size() - 1)) : word == one) return true;
    words.remove_prefix(std::min(one.size() + 1, words.size()));
  }
  return false;
}

Deed::Deed(gate::History& history, const gate::Permit& permit, gate::HistoryEntry entry) : history_(history) {
  entry.origin = permit.session().caller().name;
  id_ = history.add(entry);
}

void Deed::abandon(const Failure& failure) const {
  conclude(failure.what());
  throw Failure(failure);
}

}  // namespace deskgate::tools::system
