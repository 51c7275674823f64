#pragma once

#include <filesystem>

#include "base/descriptor.h"

namespace deskgate::tools::commands {

// A folder, held open from before the card until the command starts in it.
class HeldFolder {
 public:
  // `path` is absolute, or under "~". Throws invalid_params or not_found.
  HeldFolder(const std::string& path, const std::filesystem::path& home);

  // With every link resolved.
  const std::filesystem::path& path() const { return real_; }
  const Descriptor& descriptor() const { return descriptor_; }
  // Throws stale unless the path, as given and as shown, still leads to this very folder.
  void recheck() const;

 private:
  std::filesystem::path given_;
  std::filesystem::path real_;
  Descriptor descriptor_;
};

}  // namespace deskgate::tools::commands
