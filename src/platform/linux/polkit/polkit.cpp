#include "platform/linux/polkit/polkit.h"

#include <systemd/sd-bus.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/failure.h"

namespace deskgate::platform {
namespace {

constexpr const char* kService = "org.freedesktop.PolicyKit1";
constexpr const char* kPath = "/org/freedesktop/PolicyKit1/Authority";
constexpr const char* kInterface = "org.freedesktop.PolicyKit1.Authority";
constexpr const char* kAction = "org.deskgate.confirm";
constexpr const char* kCancellation = "confirm";
constexpr std::chrono::microseconds kStopLatency = 100ms;

template <auto release, class T>
using Owned = std::unique_ptr<T, decltype([](T* owned) { release(owned); })>;

struct Refusal : Failure {
  explicit Refusal(std::string_view cause)
      : Failure(Code::denied, fmt::format("This needs the user's password, and {}.", cause)), why(cause) {}
  std::string why;
};

[[noreturn]] void refuse(std::string_view why) {
  throw Refusal(why);
}

void check(int status) {
  if (status < 0)
    refuse(fmt::format("polkit cannot be reached ({})", std::generic_category().message(-status)));
}

struct Outcome {
  bool authorized = false;
  // A password would have done it, but none was asked for.
  bool challenge = false;
  bool dismissed = false;
};

Outcome outcome_in(sd_bus_message* reply) {
  if (const sd_bus_error* error = sd_bus_message_get_error(reply)) {
    const std::string_view text = error->message != nullptr ? error->message : error->name;
    if (text.find("is not registered") != std::string_view::npos) {
      refuse(fmt::format("deskgate's action is not installed: copy {}.policy to /usr/share/polkit-1/actions",
                         kAction));
    }
    if (sd_bus_error_has_name(error, SD_BUS_ERROR_SERVICE_UNKNOWN) != 0) refuse("polkit is not installed");
    refuse(fmt::format("polkit failed ({})", text));
  }
  int authorized = 0;
  int challenge = 0;
  check(sd_bus_message_enter_container(reply, 'r', "bba{ss}"));
  check(sd_bus_message_read(reply, "bb", &authorized, &challenge));
  check(sd_bus_message_enter_container(reply, 'a', "{ss}"));
  Outcome outcome{.authorized = authorized != 0, .challenge = challenge != 0};
  const char* key = nullptr;
  const char* value = nullptr;
  while (sd_bus_message_read(reply, "{ss}", &key, &value) > 0) {
    outcome.dismissed = outcome.dismissed || std::string_view(key) == "polkit.dismissed";
  }
  return outcome;
}

Outcome ask(sd_bus* bus, bool interactive, const std::stop_token& stop, Duration patience) {
  const char* self = nullptr;
  check(sd_bus_get_unique_name(bus, &self));
  sd_bus_message* message = nullptr;
  check(sd_bus_message_new_method_call(bus, &message, kService, kPath, kInterface, "CheckAuthorization"));
  const Owned<sd_bus_message_unref, sd_bus_message> call(message);
  check(sd_bus_message_append(message, "(sa{sv})sa{ss}us", "system-bus-name", 1, "name", "s", self, kAction,
                              0, interactive ? 1U : 0U, interactive ? kCancellation : ""));

  Owned<sd_bus_message_unref, sd_bus_message> reply;
  const auto keep = [](sd_bus_message* answer, void* into, sd_bus_error* /*error*/) {
    static_cast<decltype(reply)*>(into)->reset(sd_bus_message_ref(answer));
    return 1;
  };
  const auto limit = std::chrono::ceil<std::chrono::microseconds>(std::max<Duration>(patience, 1ms));
  check(sd_bus_call_async(bus, nullptr, message, keep, &reply, limit.count()));
  while (!reply) {
    if (stop.stop_requested()) {
      sd_bus_call_method_async(bus, nullptr, kService, kPath, kInterface, "CancelCheckAuthorization", nullptr,
                               nullptr, "s", kCancellation);
      refuse("the request was withdrawn");
    }
    const int processed = sd_bus_process(bus, nullptr);
    check(processed);
    if (processed == 0) check(sd_bus_wait(bus, kStopLatency.count()));
  }
  return outcome_in(reply.get());
}

using Connection = std::unique_ptr<sd_bus, decltype(&sd_bus_flush_close_unref)>;

// To a polkit that would ask for the password.
Connection connect(const std::stop_token& stop, Duration patience) {
  sd_bus* bus = nullptr;
  check(sd_bus_open_system(&bus));
  Connection connection(bus, sd_bus_flush_close_unref);

  // polkit says yes to root, and to whomever its own rules exempt. Such a yes shows no person.
  const Outcome unasked = ask(bus, false, stop, patience);
  if (unasked.authorized) refuse("polkit would not ask for it, as happens when deskgate runs as root");
  if (!unasked.challenge) refuse("polkit's rules forbid asking for it");
  return connection;
}

}  // namespace

std::string Polkit::obstacle() try {
  connect({}, 5s);
  return "";
} catch (const Refusal& refusal) {
  return refusal.why;
}

void Polkit::confirm(const std::string& /*reason*/, const std::stop_token& stop, Duration patience) {
  const Outcome asked = ask(connect(stop, patience).get(), true, stop, patience);
  if (asked.authorized) return;
  if (asked.dismissed) refuse("the user dismissed the dialog");
  refuse(asked.challenge ? "no polkit agent runs on this desktop to ask for it" : "it was not the right one");
}

}  // namespace deskgate::platform
