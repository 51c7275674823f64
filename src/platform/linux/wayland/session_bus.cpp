#include "platform/linux/wayland/session_bus.h"

#include <fcntl.h>
#include <glib.h>
#include <re2/re2.h>

#include "base/failure.h"
#include "base/finally.h"
#include "base/paths.h"

namespace deskgate::platform::wayland {
namespace {

std::string socket_path() {
  const std::string usual = "unix:path=" + variable("XDG_RUNTIME_DIR").value_or("") + "/bus";
  std::string kind;
  std::string name;
  RE2::PartialMatch(variable("DBUS_SESSION_BUS_ADDRESS").value_or(usual), "[:,](path|abstract)=([^,;]+)",
                    &kind, &name);
  const std::unique_ptr<char, decltype(&g_free)> plain(g_uri_unescape_string(name.c_str(), nullptr), g_free);
  return std::string(kind == "abstract" ? 1 : 0, '\0') + (plain ? plain.get() : "");
}

}  // namespace

sd_bus* SessionBus::get() {
  if (bus_ && sd_bus_is_open(bus_.get()) > 0) return bus_.get();
  const int socket = ::fcntl(envoy_.connect(socket_path()).get(), F_DUPFD_CLOEXEC, 0);
  sd_bus* bus = nullptr;
  sd_bus_new(&bus);
  bus_.reset(bus);
  if (sd_bus_set_fd(bus, socket, socket) < 0 || sd_bus_set_bus_client(bus, 1) < 0 || sd_bus_start(bus) < 0)
    fail(Code::no_display, "The daemon cannot connect to the session bus.");
  return bus;
}

Message SessionBus::begin(const Service& service, const char* member) {
  sd_bus_message* request = nullptr;
  sd_bus_message_new_method_call(get(), &request, service.name, service.path, service.interface, member);
  sd_bus_message_set_auto_start(request, 0);
  return {request, sd_bus_message_unref};
}

Message SessionBus::send(const Message& request) {
  sd_bus_error error{};
  const Finally free([&] { sd_bus_error_free(&error); });
  sd_bus_message* reply = nullptr;
  const int status = sd_bus_call(bus_.get(), request.get(), kPatience / 1us, &error, &reply);
  if (status == -ETIMEDOUT) fail(Code::unresponsive, "The desktop does not answer.");
  if (status < 0) refusal_ = error.message != nullptr ? error.message : "";
  return {reply, sd_bus_message_unref};
}

std::string next_text(const Message& message) {
  const char* text = next<const char*>(message, 's');
  return text == nullptr ? "" : text;
}

bool screen_is_locked(SessionBus& bus) {
  constexpr Service kAny{"org.freedesktop.ScreenSaver", "/ScreenSaver", "org.freedesktop.ScreenSaver"};
  constexpr Service kGnome{"org.gnome.Shell.ScreenShield", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"};
  // GNOME has the first name too, but does not answer this under it.
  Message reply = bus.call(kAny, "GetActive");
  if (!reply) reply = bus.call(kGnome, "GetActive");
  return next<int>(reply, 'b') != 0;
}

}  // namespace deskgate::platform::wayland
