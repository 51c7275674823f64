// The way to one app's objects: straight to the app where it offers that, else through the bus.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "platform/linux/atspi/protocol.h"
#include "tools/apps/programs.h"

namespace deskgate::platform::atspi {

// LibreOffice counts as GTK 3, and Electron as Chromium. WebKit is a guest in another toolkit's window.
enum class Toolkit { gtk3, gtk4, qt, gecko, chromium, webkit, other };

inline bool is_browser(Toolkit toolkit) {
  return toolkit == Toolkit::gecko || toolkit == Toolkit::chromium || toolkit == Toolkit::webkit;
}

class Link {
 public:
  // Throws unresponsive or stale.
  Link(const std::string& bus_address, std::string owner, apps::Pid pid);

  bool is_open() const { return shared_.is_open() && (!direct_ || direct_->is_open()); }
  Object root() const { return {owner_, kRootPath}; }
  Toolkit toolkit() const { return toolkit_; }
  // The second number of the toolkit's version.
  int minor_version() const { return minor_version_; }
  Toolkit toolkit_of(const Object& object) const {
    return object.owner == owner_ ? toolkit_ : Toolkit::webkit;
  }
  // Whether the app is a browser, or has one built in.
  bool has_pages() const { return has_pages_; }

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
  void run();

  template <class... Args>
  Message call(const Object& object, const Method& method, Args... args) {
    Message answer;
    send(
        object, method, [&](Message& reply) { answer = std::move(reply); }, args...);
    run();
    return answer;
  }
  Message get(const Object& object, const Property& property);

  // Asks for a change, once, and returns when the app has begun on it: the answer may have to wait for a
  // dialog to close. False if the app declines.
  template <class... Args>
  bool change(const Object& object, const Method& method, Args... args) {
    Bus& bus = bus_for(object);
    Message call = bus.compose(object, method, args...);
    return &bus == &shared_ ? change_through_bus(std::move(call), object) : change_directly(std::move(call));
  }

  // What a Qt app has said that it shows, up to the last call.
  std::set<std::string>& announced() { return announced_; }

  // Whether objects of that bus name are the app's: its own, or a child process's, such as WebKit's.
  bool may_follow(const std::string& owner);
  bool has_guests() const { return !followed_.empty(); }

 private:
  Bus& bus_for(const Object& object) { return direct_ && object.owner == owner_ ? *direct_ : shared_; }
  void connect_directly();
  void listen_for_what_shows();
  bool change_through_bus(Message call, const Object& object);
  bool change_directly(Message call);

  const std::string bus_address_;
  const std::string owner_;
  const apps::Pid pid_;
  Bus shared_;
  std::string direct_address_;
  std::optional<Bus> direct_;
  Toolkit toolkit_ = Toolkit::other;
  int minor_version_ = 0;
  bool has_pages_ = false;
  std::map<std::string, bool> followed_;
  std::set<std::string> announced_;
};

// The process behind a bus name, or 0.
apps::Pid pid_of(Bus& bus, const std::string& owner);

}  // namespace deskgate::platform::atspi
