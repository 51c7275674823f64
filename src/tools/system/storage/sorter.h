// Which files may go to the Trash, and which of them the user would miss.
#pragma once

#include "base/names.h"
#include "tools/system/storage/places.h"

namespace deskgate::tools::system {

DESKGATE_ENUM(Sort, barred, personal, cache, build);

struct Judgement {
  Sort sort;
  // What follows the path in a sentence, for one that is barred. A warning, for one that is personal.
  std::string why;

  bool operator==(const Judgement&) const = default;
};

class Sorter {
 public:
  // It reads the disk, here and in `judge`.
  Sorter(const Places& places, Disk& disk);

  // No parent of `path` may be a link.
  Judgement judge(const Path& path) const;

 private:
  bool is_cache(const Path& path) const;

  Disk& disk_;
  const Path home_;
  std::vector<Path> deskgate_;
  const Path trash_;
  std::vector<Path> caches_;
  std::vector<Path> transcripts_;
  std::vector<Path> settings_;
};

// For Interest: what may be a cache or a build folder.
bool is_disposable_name(std::string_view parent, std::string_view name);
bool is_build_marker(std::string_view name);
// Keys and password stores, wherever they lie.
bool is_credential(std::string_view name);

}  // namespace deskgate::tools::system
