#pragma once

#include <deque>

#include "platform/linux/wayland/session_bus.h"
#include "tools/apps/display.h"

namespace deskgate::platform::wayland {

// Tells the portal's file choosers from its dialogs of consent. Wayland windows have no role to go by, so
// this listens for apps that ask the portal for one, and knows it by the title that they asked for.
class Choosers {
 public:
  explicit Choosers(Envoy& envoy);

  // `bus` is for asking, which a connection that listens may not.
  void mark(std::vector<apps::Window>& windows, SessionBus& bus);

 private:
  struct Request {
    apps::Pid app = 0;
    std::string title;
    // Once it has shown.
    apps::WindowId window = 0;
  };

  void read_requests(SessionBus& bus);

  SessionBus listener_;
  sd_bus* listening_ = nullptr;
  std::vector<Message> heard_;
  std::deque<Request> requests_;
};

}  // namespace deskgate::platform::wayland
