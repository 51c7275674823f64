#pragma once

#include <atomic>

#include "daemon/ending.h"
#include "daemon/tools.h"
#include "setup/assistant.h"
#include "setup/updates.h"

namespace deskgate::daemon {

// Gathers each part's findings, and carries out what the Setup page offers.
class Assistant final : public setup::Assistant {
 public:
  Assistant(Core& core, Tools& tools, Ending& ending);

  setup::Findings examine() override;
  std::vector<setup::AgentClient> clients() override;
  void set_connected(const std::string& client, bool connected) override;
  bool starts_at_login() override;
  void set_start_at_login(bool on) override;
  setup::Updates* updates() override { return updates_ ? &*updates_ : nullptr; }

  // The windows and the server come after it, and say how they fared.
  std::atomic<bool> shows_cards = false;
  std::atomic<bool> port_is_taken = false;

 private:
  Core& core_;
  Tools& tools_;
  // While it is locked, no update removes this version's programs.
  Descriptor version_in_use_;
  std::optional<setup::Updates> updates_;
};

}  // namespace deskgate::daemon
