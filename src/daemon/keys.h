#pragma once

#include "daemon/core.h"
#include "platform/linux/web/curl_web.h"
#include "tools/keys/key_tools.h"

namespace deskgate::daemon {

class KeyTools {
 public:
  explicit KeyTools(Core& core) {
    tools::keys::add_tools(core.toolbox, {core.keys, core.state.history, web_});
  }

 private:
  platform::CurlWeb web_;
};

}  // namespace deskgate::daemon
