#include "platform/linux/atspi/link.h"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <charconv>

#include "base/descriptor.h"
#include "base/failure.h"
#include "base/finally.h"
#include "procfs/files.h"
#include "procfs/process.h"

namespace deskgate::platform::atspi {
namespace {

const Object kBusDaemon{"org.freedesktop.DBus", "/org/freedesktop/DBus"};

Bus connect(const std::string& address) {
  std::optional<Bus> bus = Bus::open(address, Bus::Peer::daemon);
  if (!bus) fail(Code::stale, "The accessibility bus has gone away.");
  return std::move(*bus);
}

[[noreturn]] void refuse_frozen() {
  fail(Code::unresponsive, "The app is not answering. Wait a little, then try again.");
}

// The bus answers for an app that has ended meanwhile, as one does on Quit.
bool is_yes(Message& reply) {
  if (reply.get() != nullptr && sd_bus_message_is_method_error(reply.get(), SD_BUS_ERROR_NO_REPLY) > 0)
    return true;
  return reply.ok() && (sd_bus_message_is_empty(reply.get()) > 0 || reply.flag());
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

}  // namespace

apps::Pid pid_of(Bus& bus, const std::string& owner) {
  apps::Pid pid = 0;
  bus.send(
      kBusDaemon, {"org.freedesktop.DBus", "GetConnectionUnixProcessID", "s"},
      [&](Message& reply) { pid = static_cast<apps::Pid>(reply.natural()); }, owner.c_str());
  bus.run();
  return pid;
}

Link::Link(const std::string& bus_address, std::string owner, apps::Pid pid)
    : bus_address_(bus_address), owner_(std::move(owner)), pid_(pid), shared_(connect(bus_address)) {
  get(root(), {kApplication, "ToolkitName"}, [&](Message& reply) { toolkit_ = toolkit_named(reply.text()); });
  get(root(), {kApplication, "Version"}, [&](Message& reply) {
    const std::string_view version = reply.text();
    const std::string_view minor = version.substr(version.find('.') + 1);
    std::from_chars(minor.data(), minor.data() + minor.size(), minor_version_);
  });
  send(root(), {kApplication, "GetApplicationBusAddress"},
       [&](Message& reply) { direct_address_ = reply.text(); });
  run();
  connect_directly();
  const std::string libraries = procfs::read_file(fmt::format("/proc/{}/maps", pid_));
  has_pages_ = is_browser(toolkit_) || libraries.find("/libwebkit") != std::string::npos ||
               libraries.find("WebEngineCore") != std::string::npos;
  if (toolkit_ == Toolkit::qt) listen_for_what_shows();
}

void Link::listen_for_what_shows() {
  shared_.on_signal([this](Message& signal) {
    if (signal.text() == "showing" && signal.integer() != 0)
      announced_.insert(sd_bus_message_get_path(signal.get()));
  });
  const std::string rule =
      fmt::format("type='signal',sender='{}',member='StateChanged',arg0='showing'", owner_);
  send(
      kBusDaemon, {"org.freedesktop.DBus", "AddMatch", "s"}, [](Message&) {}, rule.c_str());
  send(
      {"org.a11y.atspi.Registry", "/org/a11y/atspi/registry"},
      {"org.a11y.atspi.Registry", "RegisterEvent", "sass"}, [](Message&) {}, "object:state-changed:showing",
      0, "");
  run();
}

// The address is only the app's word, and must not lead to another app.
void Link::connect_directly() {
  direct_ = Bus::open(direct_address_, Bus::Peer::app);
  if (direct_ && direct_->peer_pid() != pid_) direct_.reset();
}

void Link::run() {
  const Finally drop([&] {
    shared_.forget();
    if (direct_) direct_->forget();
  });
  while (!shared_.idle() || (direct_ && !direct_->idle())) {
    if ((direct_ && !direct_->run()) || !shared_.run()) refuse_frozen();
  }
}

Message Link::get(const Object& object, const Property& property) {
  Message answer;
  get(object, property, [&](Message& reply) { answer = std::move(reply); });
  run();
  return answer;
}

// Qt answers after the change, and meanwhile answers other calls from within a dialog.
bool Link::change_through_bus(Message call, const Object& object) {
  // GTK 3 could hang for good: see below.
  if (toolkit_ == Toolkit::gtk3) return false;
  std::optional<bool> accepted;
  bool is_in_dialog = false;
  shared_.send(std::move(call), [&](Message& reply) { accepted = is_yes(reply); });
  shared_.send({object.owner, kRootPath}, kGetRole, [&](Message&) { is_in_dialog = true; });
  if (!shared_.run(Bus::kPatience, [&] { return accepted || is_in_dialog; })) refuse_frozen();
  return accepted.value_or(true);
}

// If the change opens a dialog, GTK 3 stays inside this call until the dialog closes. Should anything more
// arrive on the connection meanwhile, even its end, the next key press deadlocks the app. So the call carries
// two descriptors, which the app holds for just as long: our end of the connection, which then stays open
// even if the daemon dies, and a pipe, whose closing tells that the connection may be used again.
bool Link::change_directly(Message call) {
  std::array<int, 2> ends{};
  if (call.get() == nullptr || ::pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  const Descriptor returned(ends[0]);
  if (sd_bus_message_append(call.get(), "hh", direct_->descriptor(), Descriptor(ends[1]).get()) < 0)
    return false;

  std::optional<bool> accepted;
  direct_->send(std::move(call), [&](Message& reply) { accepted = is_yes(reply); });
  pollfd closed{.fd = returned.get()};
  if (!direct_->run(500ms) || ::poll(&closed, 1, 30) != 1) connect_directly();
  // No answer means a dialog, unless the app is frozen.
  if (!accepted) this->call(root(), kGetRole);
  return accepted.value_or(true);
}

bool Link::may_follow(const std::string& owner) {
  if (owner == owner_) return true;
  if (const auto known = followed_.find(owner); known != followed_.end()) return known->second;
  // On a connection of its own, since this is asked in the middle of a read.
  Bus bus = connect(bus_address_);
  apps::Pid pid = pid_of(bus, owner);
  while (pid > 1 && pid != pid_) pid = procfs::parent_of(pid);
  return followed_[owner] = pid == pid_;
}

}  // namespace deskgate::platform::atspi
