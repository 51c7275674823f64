// The session bus, on a connection by which others can tell that it is the daemon's.
#pragma once

#include <systemd/sd-bus.h>

#include <memory>
#include <string>

#include "base/clock.h"
#include "platform/linux/wayland/client/envoy.h"

namespace deskgate::platform::wayland {

using Message = std::unique_ptr<sd_bus_message, decltype(&sd_bus_message_unref)>;

struct Service {
  const char* name;
  const char* path;
  const char* interface;
};

// Connects on first use. It starts no service.
class SessionBus {
 public:
  static constexpr Duration kPatience = 5s;

  explicit SessionBus(Envoy& envoy) : envoy_(envoy) {}

  sd_bus* get();

  // Null if the service is not there, or refuses. Throws unresponsive.
  template <class... Arguments>
  Message call(const Service& service, const char* member, const char* signature = "",
               Arguments... arguments) {
    Message request = begin(service, member);
    sd_bus_message_append(request.get(), signature, arguments...);
    return send(request);
  }
  // What the last call that gave null was told.
  const std::string& refusal() const { return refusal_; }

 private:
  Message begin(const Service& service, const char* member);
  Message send(const Message& request);

  Envoy& envoy_;
  std::unique_ptr<sd_bus, decltype(&sd_bus_close_unref)> bus_{nullptr, sd_bus_close_unref};
  std::string refusal_;
};

// The next value of a message, or zero if there is none of that D-Bus type.
template <class T>
T next(const Message& message, char type) {
  T value{};
  if (message) sd_bus_message_read_basic(message.get(), type, static_cast<void*>(&value));
  return value;
}

std::string next_text(const Message& message);

// By the word of GNOME's, KDE's or any other screen saver that is on the bus.
bool screen_is_locked(SessionBus& bus);

}  // namespace deskgate::platform::wayland
