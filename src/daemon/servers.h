#pragma once

#include "daemon/core.h"
#include "platform/linux/shell/supervised_shell.h"
#include "platform/linux/web/curl_web.h"
#include "tools/servers/servers.h"

namespace deskgate::daemon {

class ServerTools {
 public:
  explicit ServerTools(Core& core)
      : servers_({core.toolbox, core.state.rules, core.keys, core.state.history, shell_, web_,
                  core.paths.home, core.paths.state / "servers"},
                 core.accepted) {}

 private:
  platform::SupervisedShell shell_;
  platform::CurlWeb web_;
  tools::servers::Servers servers_;
};

}  // namespace deskgate::daemon
