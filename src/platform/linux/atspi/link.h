// The way to one app's objects: straight to the app where it offers that, else through the bus.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "platform/linux/atspi/protocol.h"
#include "tools/apps/programs.h"

namespace deskgate::platform::atspi {

// LibreOffice counts as GTK 3, and Electron as Chromium.
enum class Toolkit { gtk3, gtk4, qt, gecko, chromium, other };

class Link {
 public:
  // Throws unresponsive or stale.
  Link(const std::string& bus_address, std::string owner, apps::Pid pid);

  Object root() const { return {owner_, kRootPath}; }
  Toolkit toolkit() const { return toolkit_; }
  bool is_browser() const { return toolkit_ == Toolkit::gecko || toolkit_ == Toolkit::chromium; }
  bool is_direct() const { return direct_.has_value(); }
  // GTK 4 has no screen coordinates, and Qt's window coordinates are wrong.
  std::uint32_t coordinates() const { return toolkit_ == Toolkit::gtk4 ? 1 : 0; }

  template <class... Args>
  void send(const Object& object, const Method& method, Bus::Handler handler, Args... args) {
    bus_for(object).send(object, method, std::move(handler), args...);
  }
  void get(const Object& object, const Property& property, Bus::Handler handler) {
    bus_for(object).get(object, property, std::move(handler));
  }
  // Until all is answered. Throws unresponsive or stale.
  void run(Duration patience = Bus::kPatience);

  template <class... Args>
  Message call(const Object& object, const Method& method, Args... args) {
    Message answer;
    send(
        object, method, [&](Message& reply) { answer = std::move(reply); }, args...);
    run();
    return answer;
  }
  Message get(const Object& object, const Property& property);

  // Sends DoAction once, and returns when the app has begun on it: the answer may wait for a dialog to close.
  bool start_action(const Object& object, int action);

  // Whether objects of that bus name are the app's: its own, or a child process's, such as WebKit's.
  bool may_follow(const std::string& owner);

 private:
  Bus& bus_for(const Object& object) { return direct_ && object.owner == owner_ ? *direct_ : shared_; }
  void connect_directly();

  const std::string bus_address_;
  const std::string owner_;
  const apps::Pid pid_;
  Bus shared_;
  std::string direct_address_;
  std::optional<Bus> direct_;
  Toolkit toolkit_ = Toolkit::other;
  std::map<std::string, bool> followed_;
};

// The process behind a bus name, or 0.
apps::Pid pid_of(Bus& bus, const std::string& owner);

}  // namespace deskgate::platform::atspi
