#include "tools/files/folder.h"

#include <dirent.h>
#include <fcntl.h>

#include "base/finally.h"
#include "tools/numbers/paths.h"
#include "tools/papers/lines.h"

namespace deskgate::tools::files {
namespace {

std::uint32_t hash_of(std::string_view bytes) {
  std::uint32_t hash = 0;
  for (const char byte : bytes) hash = (hash + static_cast<unsigned char>(byte)) * 0x9e3779b1U;
  return hash;
}

}  // namespace

Trigrams::Trigrams(std::string_view text) : seen_(2 * text.size() + 1) {
  for (; text.size() >= 3; text.remove_prefix(1)) seen_[place_of(text)] = true;
}

bool Trigrams::may_hold(std::string_view word) const {
  while (word.size() >= 3 && seen_[place_of(word)]) word.remove_prefix(1);
  return word.size() < 3;
}

std::size_t Trigrams::place_of(std::string_view text) const {
  return (hash_of(text.substr(0, 3)) * seen_.size()) >> 32U;
}

std::uint64_t pairs_in(std::string_view text) {
  std::uint64_t bits = 0;
  for (; text.size() >= 2; text.remove_prefix(1))
    bits |= std::uint64_t{1} << (hash_of(text.substr(0, 2)) >> 26U);
  return bits;
}

std::optional<Listing> list_folder(const std::string& path) {
  const Descriptor opened = open_without_links(path, O_RDONLY | O_DIRECTORY);
  // The stream closes its own descriptor.
  DIR* stream = ::fdopendir(::fcntl(opened.get(), F_DUPFD_CLOEXEC, 0));
  if (stream == nullptr) return std::nullopt;
  const Finally close([&] { ::closedir(stream); });

  Listing listing{.folder = {.masked_path = numbers::mask_path(path)}};
  Folder& folder = listing.folder;
  while (const dirent* found = ::readdir(stream)) {
    const std::string_view name = found->d_name;
    struct stat facts {};
    if (name.starts_with('.') || ::fstatat(opened.get(), found->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (S_ISDIR(facts.st_mode)) listing.subfolders.push_back(path_in(path, name));
    if (!S_ISREG(facts.st_mode)) continue;
    const std::string plain = papers::plain(numbers::mask_numbers(name));
    folder.keys.push_back({.pairs = pairs_in(plain),
                           .modified = facts.st_mtime,
                           .start = static_cast<std::uint32_t>(folder.names.size()),
                           .size = static_cast<std::uint32_t>(plain.size())});
    folder.entries.push_back(
        {.name = std::string(name), .size = facts.st_size, .stamp = stamp_of(facts), .type = type_of(name)});
    folder.names += plain;
  }
  folder.trigrams = Trigrams(folder.names);
  folder.names.shrink_to_fit();
  folder.keys.shrink_to_fit();
  folder.entries.shrink_to_fit();
  return listing;
}

std::string path_in(const std::string& folder, std::string_view name) {
  return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

}  // namespace deskgate::tools::files
