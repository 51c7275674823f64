#pragma once

#include <filesystem>

#include "gate/history.h"
#include "gate/keys.h"
#include "gate/rulebook.h"
#include "gate/toolbox.h"
#include "tools/commands/shell.h"
#include "tools/keys/web.h"

namespace deskgate::tools::servers {

struct Timing {
  // For an answer to the modern era's probe.
  Duration probe = 3s;
  // For a server to start: `npx` may have to download it first.
  Duration start = 120s;
  // For a sign of life, after a call went wrong.
  Duration pulse = 10s;
  // How long a call waits for a server that is not ready.
  Duration ready = 15s;
  // The pause before a restart doubles from the first to the longest. A waiting call shortens it.
  Duration first_pause = 250ms;
  Duration pause_for_call = 5s;
  Duration longest_pause = 5min;
  // How often the keys and the subscription are looked at.
  Duration tick = 1s;
};

struct Parts {
  gate::Toolbox& toolbox;
  gate::Rulebook& rulebook;
  gate::Keys& keys;
  gate::History& history;
  commands::Shell& shell;
  keys::Web& web;
  std::filesystem::path home;
  // Where each server's standard error is kept.
  std::filesystem::path logs;
  Timing timing;
};

}  // namespace deskgate::tools::servers
