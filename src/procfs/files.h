// The small files of /proc and /sys. Any of them may be gone, which reads as empty.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate::procfs {

inline constexpr std::size_t kMostFileBytes = std::size_t{8} << 20U;

// It stops once it has `limit` bytes. With 1 it makes one read, which is enough for a short file.
std::string read_file(const std::string& path, std::size_t limit = kMostFileBytes);
std::string read_link(const std::string& path);
// The names that are numbers, in the folder's order.
std::vector<int> numbered_in(const std::string& folder);

// Removes the text up to the next separator, and returns it.
std::string_view take(std::string_view& text, char separator);
// The words between spaces.
std::vector<std::string_view> words_of(std::string_view line);
// The whole number or the decimal at the start, or 0.
std::uint64_t count_in(std::string_view text);
double number_in(std::string_view text);
// The same after the first `label`.
std::uint64_t count_after(std::string_view text, std::string_view label);
double number_after(std::string_view text, std::string_view label);

}  // namespace deskgate::procfs
