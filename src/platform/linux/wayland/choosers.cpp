#include "platform/linux/wayland/choosers.h"

#include <algorithm>

#include "base/failure.h"

namespace deskgate::platform::wayland {
namespace {

constexpr const char* kInterface = "org.freedesktop.portal.FileChooser";
constexpr Service kBus{"org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"};
constexpr std::size_t kMostRequests = 8;

}  // namespace

Choosers::Choosers(Envoy& envoy) : listener_(envoy) {
  const std::string rule = fmt::format("type='method_call',interface='{}'", kInterface);
  try {
    if (listener_.call({kBus.name, kBus.path, "org.freedesktop.DBus.Monitoring"}, "BecomeMonitor", "asu", 1,
                       rule.c_str(), 0)) {
      listening_ = listener_.get();
      // Or sd-bus would answer the calls that it hears.
      sd_bus_add_filter(
          listening_, nullptr,
          [](sd_bus_message* message, void* heard, sd_bus_error*) {
            if (sd_bus_message_is_method_call(message, kInterface, nullptr) > 0)
              static_cast<std::vector<Message>*>(heard)->emplace_back(sd_bus_message_ref(message),
                                                                      sd_bus_message_unref);
            return 1;
          },
          &heard_);
    }
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): with no session bus there is no portal
  }
}

void Choosers::mark(std::vector<apps::Window>& windows, SessionBus& bus) {
  read_requests(bus);
  for (Request& request : requests_) {
    const auto chooser = std::ranges::find_if(windows, [&](const apps::Window& window) {
      return request.window != 0 ? window.id == request.window
                                 : window.title == request.title && window.pid != request.app;
    });
    if (chooser == windows.end()) continue;
    request.window = chooser->id;
    chooser->file_chooser = true;
    const auto asker = std::ranges::find(windows, request.app, &apps::Window::pid);
    if (chooser->owner == 0 && asker != windows.end()) chooser->owner = asker->id;
  }
}

void Choosers::read_requests(SessionBus& bus) {
  while (listening_ != nullptr && sd_bus_process(listening_, nullptr) > 0) continue;
  for (const Message& call : std::exchange(heard_, {})) {
    sd_bus_message_rewind(call.get(), 1);
    sd_bus_message_skip(call.get(), "s");
    const Message process =
        bus.call(kBus, "GetConnectionUnixProcessID", "s", sd_bus_message_get_sender(call.get()));
    Request request{.app = next<apps::Pid>(process, 'u'), .title = next_text(call)};
    if (process && !request.title.empty()) requests_.push_back(std::move(request));
    if (requests_.size() > kMostRequests) requests_.pop_front();
  }
}

}  // namespace deskgate::platform::wayland
