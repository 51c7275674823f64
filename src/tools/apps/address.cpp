#include "tools/apps/address.h"

#include <charconv>

#include "base/text.h"

namespace deskgate::apps {
namespace {

constexpr int kLetters = 26;

}  // namespace

std::string address_of(int row, int column) {
  std::string letters;
  for (int rest = column; rest >= 0; rest = rest / kLetters - 1)
    letters.insert(0, 1, static_cast<char>('A' + rest % kLetters));
  return letters + std::to_string(row + 1);
}

std::optional<Point> parse_address(std::string_view address) {
  const std::string text = fold(address);
  const std::size_t letters = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (letters == 0 || letters > 3) return std::nullopt;
  int row = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + letters, end, row).ptr != end || row < 1) return std::nullopt;
  int column = 0;
  for (const char letter : text.substr(0, letters)) column = column * kLetters + (letter - 'a' + 1);
  return Point{column - 1, row - 1};
}

}  // namespace deskgate::apps
