// Who may use Files, and which paths it covers.
#pragma once

#include <filesystem>
#include <vector>

#include "gate/accepted_config.h"
#include "gate/controls.h"
#include "tools/files/held_file.h"

namespace deskgate::tools::files {

Failure switched_off();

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
  // As the config file names them.
  std::set<std::string> named_folders() const { return parts_.config.in_force().folders; }
  // A path with "~" spelled out. Throws invalid_params unless it is then absolute.
  std::filesystem::path absolute(const std::string& path) const;

  bool switched_on() const { return parts_.rulebook.settings().files; }
  bool anybody_has_files() const;

 private:
  gate::Grant grant_of(gate::Session& session) const;
  void ask(gate::Inquiry& inquiry) const;

  const Parts parts_;
};

}  // namespace deskgate::tools::files
