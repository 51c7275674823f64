#pragma once

#include "base/json.h"
#include "platform/linux/wayland/session_bus.h"

namespace deskgate::platform::wayland {

// The daemon's end of script.js. A KWin script can only make calls, so a request is the reply to its last
// call, and the answer comes with its next.
class Script {
 public:
  explicit Script(SessionBus& bus) : bus_(bus) {}

  json::value ask(std::string_view request, const json::array& arguments = {});

 private:
  void load();
  json::value receive();

  SessionBus& bus_;
  // KWin's own name on the bus, and the script's.
  std::string kwin_;
  std::string name_;
  Message call_{nullptr, sd_bus_message_unref};
  Time called_;
};

}  // namespace deskgate::platform::wayland
