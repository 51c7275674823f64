// The gate on real parts, with no tool, door or window yet.
#pragma once

#include "base/descriptor.h"
#include "base/paths.h"
#include "daemon/config.h"
#include "daemon/masked_log.h"
#include "daemon/tidier.h"
#include "gate/controls.h"
#include "platform/linux/clock/boot_clock.h"
#include "platform/linux/indexing/desktop.h"
#include "platform/linux/polkit/polkit.h"
#include "platform/linux/secrets/secret_service.h"
#include "store/state.h"

namespace deskgate::daemon {

// While it lives, no other daemon uses these sockets or this state.
class SoleInstance {
 public:
  explicit SoleInstance(const Paths& paths);

 private:
  Descriptor runtime_;
  Descriptor state_;
};

struct Core {
  explicit Core(Paths own);

  const Paths paths;
  const SoleInstance sole{paths};
  const Config config =
      read_config(paths.config_file(), {.reach = {.folders = platform::user_folders(paths.home)}});

  platform::BootClock clock;
  platform::Polkit polkit;
  platform::SecretService vault;
  store::State state;
  MaskedLog log{paths.audit_log()};

  gate::AcceptedConfig accepted{config.reach, state.reach};
  gate::Keys keys{state.keys, vault};
  gate::Toolbox toolbox;
  gate::Approvals approvals{clock, polkit};
  gate::Sessions sessions{clock};
  gate::Gate gate{clock, toolbox, approvals, state.rules, log, config.patience};
  gate::Controls controls{
      {clock, toolbox, gate, approvals, sessions, state.rules, state.tokens, keys, state.history, log}};
  Tidier tidier{controls.changes()};
};

}  // namespace deskgate::daemon
