#include "procfs/files.h"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <charconv>
#include <climits>
#include <memory>

#include "base/descriptor.h"

namespace deskgate::procfs {
namespace {

template <class Number>
Number leading(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::string_view after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string_view::npos ? "" : text.substr(at + label.size());
}

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 8192> block;
  for (ssize_t size = 0;
       file && text.size() < limit && (size = ::read(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
  }
  return text;
}

std::string read_link(const std::string& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::vector<int> numbered_in(const std::string& folder) {
  std::vector<int> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), ::closedir);
  for (const dirent* entry = nullptr; entries && (entry = ::readdir(entries.get())) != nullptr;) {
    if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
      numbers.push_back(static_cast<int>(count_in(entry->d_name)));
  }
  return numbers;
}

std::string_view take(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  words.reserve(line.size() / 2);
  while (!line.empty()) {
    if (const std::string_view word = take(line, ' '); !word.empty()) words.push_back(word);
  }
  return words;
}

std::uint64_t count_in(std::string_view text) {
  return leading<std::uint64_t>(text);
}

double number_in(std::string_view text) {
  return leading<double>(text);
}

std::uint64_t count_after(std::string_view text, std::string_view label) {
  return count_in(after(text, label));
}

double number_after(std::string_view text, std::string_view label) {
  return number_in(after(text, label));
}

}  // namespace deskgate::procfs
