// Who may use Files, and which paths it covers.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <vector>

#include "base/descriptor.h"
#include "gate/accepted_config.h"
#include "gate/controls.h"

namespace deskgate::tools::files {

// A file, held open from before the card until it is read.
struct HeldFile {
  // With every link resolved.
  std::filesystem::path path;
  Descriptor descriptor;
  struct stat facts {};

  // Throws not_found, or invalid_params if it is no regular file. No part of `real` may be a link.
  static HeldFile open(const std::filesystem::path& real);
  // Throws stale unless the path still leads to this very file, unchanged.
  void recheck() const;
};

class Access {
 public:
  struct Parts {
    gate::Gate& gate;
    gate::Rulebook& rulebook;
    gate::AcceptedConfig& config;
    std::filesystem::path home;
  };

  explicit Access(Parts parts) : parts_(std::move(parts)) {}

  // The first step of every plan. Throws disabled unless the switch is on and the caller has Files. A
  // caller's first call waits here for the Accept / Decline card.
  void require(gate::Inquiry& inquiry) const;
  // The same with no card, for a plan's recheck.
  void recheck(gate::Session& session) const;

  // A file in a covered folder, by its path, which may be masked or start with "~/". Throws blocked if it is
  // elsewhere, hidden, or a link that leads out; else as HeldFile::open.
  HeldFile open(const std::string& path) const;

  // The covered folders that exist, with links resolved. None lies in another.
  std::vector<std::filesystem::path> folders() const;
  // Whether there is anybody to keep an index for.
  bool in_use() const;

 private:
  const Parts parts_;
};

}  // namespace deskgate::tools::files
