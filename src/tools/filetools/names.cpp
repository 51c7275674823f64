#include "tools/filetools/names.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::tools::filetools {

std::string Names::take(const std::string& wanted) {
  const std::string extension = std::filesystem::path(wanted).extension();
  std::size_t& number = tried_.try_emplace(fold(wanted), 1).first->second;
  std::string name = wanted;
  while (!taken_.insert(fold(name)).second)
    name = with_ending(wanted, fmt::format(" {}{}", ++number, extension));
  return name;
}

std::string with_ending(const std::string& name, std::string_view ending) {
  constexpr std::size_t kMostNameBytes = 255;
  std::string stem = std::filesystem::path(name).stem();
  while (!stem.empty() && stem.size() + ending.size() > kMostNameBytes) {
    stem.resize(utf8::prefix(stem, utf8::length(stem) - 1).size());
  }
  return stem.append(ending);
}

}  // namespace deskgate::tools::filetools
