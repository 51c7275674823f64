#pragma once

#include "base/descriptor.h"
#include "base/json.h"
#include "platform/linux/wayland/client/envoy.h"

namespace deskgate::platform::wayland {

// sway's own socket. Connects on first use. Any call throws no_display if sway is silent or has gone.
class Ipc {
 public:
  enum class Request : std::uint32_t {
    command = 0,
    subscribe = 2,
    tree = 4,
    config = 9,
    binding_state = 12,
    inputs = 100
  };

  explicit Ipc(Envoy& envoy) : envoy_(envoy) {}

  // After `subscribe`, the events that came before the reply are added to `events`.
  json::value ask(Request request, std::string_view text = {}, json::array* events = nullptr);
  void command(std::string_view text) { ask(Request::command, text); }

 private:
  void receive(void* into, std::size_t size);

  Envoy& envoy_;
  Descriptor socket_;
};

}  // namespace deskgate::platform::wayland
