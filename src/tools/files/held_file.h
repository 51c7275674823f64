#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

#include "base/descriptor.h"

namespace deskgate::tools::files {

// Changes whenever the file does, and with deskgate's version. It says nothing of the file's name.
using Stamp = std::int64_t;
Stamp stamp_of(const struct stat& facts);

// Fails, with errno set, if any part of the absolute path is a link.
Descriptor open_without_links(const std::filesystem::path& path, int flags);

// A file, held open from before the card until it is read.
struct HeldFile {
  // With every link resolved.
  std::filesystem::path path;
  Descriptor descriptor;
  struct stat facts {};

  // Throws not_found, failed if it may not be read, or invalid_params if it is no regular file. No part of
  // `real` may be a link.
  static HeldFile open(const std::filesystem::path& real);
  // Throws stale unless the path still leads to this very file, unchanged.
  void recheck() const;
};

}  // namespace deskgate::tools::files
