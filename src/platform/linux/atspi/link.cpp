#include "platform/linux/atspi/link.h"

#include <fstream>

#include "base/failure.h"
#include "base/finally.h"

namespace deskgate::platform::atspi {
namespace {

Bus connect(const std::string& address) {
  std::optional<Bus> bus = Bus::open(address, Bus::Peer::daemon);
  if (!bus) fail(Code::stale, "The accessibility bus has gone away.");
  return std::move(*bus);
}

[[noreturn]] void refuse_frozen() {
  fail(Code::unresponsive, "The app is not answering. Wait a little, then try again.");
}

Toolkit toolkit_named(std::string_view name) {
  static const std::map<std::string_view, Toolkit> kToolkits{{"gtk", Toolkit::gtk3},
                                                             {"GTK", Toolkit::gtk4},
                                                             {"Qt", Toolkit::qt},
                                                             {"Gecko", Toolkit::gecko},
                                                             {"Chromium", Toolkit::chromium}};
  const auto known = kToolkits.find(name);
  return known == kToolkits.end() ? Toolkit::other : known->second;
}

apps::Pid parent_of(apps::Pid pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

}  // namespace

apps::Pid pid_of(Bus& bus, const std::string& owner) {
  apps::Pid pid = 0;
  bus.send(
      {"org.freedesktop.DBus", "/org/freedesktop/DBus"},
      {"org.freedesktop.DBus", "GetConnectionUnixProcessID", "s"},
      [&](Message& reply) { pid = static_cast<apps::Pid>(reply.natural()); }, owner.c_str());
  bus.run();
  return pid;
}

Link::Link(const std::string& bus_address, std::string owner, apps::Pid pid)
    : bus_address_(bus_address), owner_(std::move(owner)), pid_(pid), shared_(connect(bus_address)) {
  get(root(), {kApplication, "ToolkitName"}, [&](Message& reply) { toolkit_ = toolkit_named(reply.text()); });
  send(root(), {kApplication, "GetApplicationBusAddress"},
       [&](Message& reply) { direct_address_ = reply.text(); });
  run();
  connect_directly();
}

// The address is only the app's word, and must not lead to another app.
void Link::connect_directly() {
  direct_ = Bus::open(direct_address_, Bus::Peer::app);
  if (direct_ && direct_->peer_pid() != pid_) direct_.reset();
}

void Link::run(Duration patience) {
  const Finally drop([&] {
    shared_.forget();
    if (direct_) direct_->forget();
  });
  while (!shared_.idle() || (direct_ && !direct_->idle())) {
    if (direct_ && !direct_->run(patience)) {
      // The connection may be stuck in a call that opened a dialog.
      connect_directly();
      refuse_frozen();
    }
    if (!shared_.run(patience)) refuse_frozen();
  }
}

Message Link::get(const Object& object, const Property& property) {
  Message answer;
  get(object, property, [&](Message& reply) { answer = std::move(reply); });
  run();
  return answer;
}

// Qt answers after the action, and meanwhile answers other calls from within a dialog. ATK answers before the
// action, and then reads nothing more on that connection until a dialog has closed.
bool Link::start_action(const Object& object, int action) {
  Bus& bus = bus_for(object);
  std::optional<bool> accepted;
  bool is_free = false;
  bus.send(
      object, {kAction, "DoAction", "i"}, [&](Message& reply) { accepted = reply.flag(); }, action);
  bus.send({object.owner, kRootPath}, kGetRole, [&](Message&) { is_free = true; });
  if (!bus.run(Bus::kPatience, [&] { return accepted || is_free; })) refuse_frozen();
  if (!is_free && &bus != &shared_) {
    bus.send(root(), kGetRole, [](Message&) {});
    if (!bus.run(30ms)) connect_directly();
  }
  return accepted.value_or(true);
}

bool Link::may_follow(const std::string& owner) {
  if (owner == owner_) return true;
  if (const auto known = followed_.find(owner); known != followed_.end()) return known->second;
  // On a connection of its own, since this is asked in the middle of a read.
  Bus bus = connect(bus_address_);
  apps::Pid pid = pid_of(bus, owner);
  while (pid > 1 && pid != pid_) pid = parent_of(pid);
  return followed_[owner] = pid == pid_;
}

}  // namespace deskgate::platform::atspi
