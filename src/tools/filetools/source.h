#pragma once

#include <filesystem>
#include <string>

#include "base/descriptor.h"

namespace deskgate::tools::filetools {

// An input as it was when the run was planned. A run can have more inputs than a process may hold open, so
// each is known again by its stamp.
struct Source {
  // With every link resolved.
  std::filesystem::path path;
  // Its file name or, inside a folder that was given, its path from that folder's name on.
  std::string name;
  bool folder = false;
  std::uint64_t bytes = 0;
  std::string stamp;

  // Throws unless it is a file or a folder that can be read.
  static Source at(const std::filesystem::path& path, std::string name);

  // Throws stale unless it is still the same file, unchanged.
  Descriptor open() const;
};

}  // namespace deskgate::tools::filetools
