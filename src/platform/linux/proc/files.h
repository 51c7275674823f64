// The small files of /proc and /sys. Any of them may be gone, which reads as empty.
#pragma once

#include <fcntl.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate::platform::proc {

// At most `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit = std::size_t{8} << 20U);
std::string read_link(const std::string& path);
// The names that are numbers, in the folder's order.
std::vector<int> numbered_in(const std::string& folder);

// Removes the text up to the next separator, and returns it.
std::string_view take(std::string_view& text, char separator);
// The words between spaces.
std::vector<std::string_view> words_of(std::string_view line);
// The number at the start, or 0.
double number_in(std::string_view text);
// The number that follows the first `label`, or 0.
double number_after(std::string_view text, std::string_view label);

}  // namespace deskgate::platform::proc
