#include "platform/linux/wayland/client/registry.h"

#include <poll.h>

#include "base/clock.h"
#include "base/failure.h"

namespace deskgate::platform::wayland {

Registry::Registry(wl_display* display)
    : display_(display),
      queue_(wl_display_create_queue(display), wl_event_queue_destroy),
      wrapper_(wl_proxy_create_wrapper(display), wl_proxy_wrapper_destroy) {
  static constexpr wl_registry_listener kListener{
      .global =
          [](void* self, wl_registry*, std::uint32_t name, const char* interface, std::uint32_t version) {
            static_cast<Registry*>(self)->globals_[name] = {interface, version};
          },
      .global_remove = [](void* self, wl_registry*,
                          std::uint32_t name) { static_cast<Registry*>(self)->globals_.erase(name); }};
  wl_proxy_set_queue(static_cast<wl_proxy*>(wrapper_.get()), queue_.get());
  registry_.reset(wl_display_get_registry(static_cast<wl_display*>(wrapper_.get())));
  wl_registry_add_listener(registry_.get(), &kListener, this);
  round_trip();
}

std::map<std::string, Owned<wl_output>> Registry::outputs() {
  static constexpr wl_output_listener kListener{
      .geometry = ignore,
      .mode = ignore,
      .done = ignore,
      .scale = ignore,
      .name = [](void* name, wl_output*, const char* text) { *static_cast<std::string*>(name) = text; },
      .description = ignore};
  round_trip();
  std::map<std::string, Owned<wl_output>> outputs;
  for (const std::uint32_t global : offered(wl_output_interface, 4)) {
    std::string name;
    Owned<wl_output> output(static_cast<wl_output*>(bind(global, wl_output_interface, 4)), wl_output_release);
    wl_output_add_listener(output.get(), &kListener, &name);
    // The name comes once, at the start.
    round_trip();
    outputs.emplace(name, std::move(output));
  }
  return outputs;
}

void Registry::round_trip() {
  static constexpr wl_callback_listener kListener{
      [](void* done, wl_callback*, std::uint32_t) { *static_cast<bool*>(done) = true; }};
  bool done = false;
  const Owned<wl_callback> callback(wl_display_sync(static_cast<wl_display*>(wrapper_.get())),
                                    wl_callback_destroy);
  wl_callback_add_listener(callback.get(), &kListener, &done);
  dispatch_until(done);
}

// libwayland's own loop has no time-out.
void Registry::dispatch_until(const bool& done) {
  const Time deadline = std::chrono::steady_clock::now() + 5s;
  while (wl_display_dispatch_queue_pending(display_, queue_.get()) >= 0) {
    if (done) return;
    if (std::chrono::steady_clock::now() > deadline) fail(Code::unresponsive, "The desktop does not answer.");
    if (wl_display_prepare_read_queue(display_, queue_.get()) != 0) continue;
    wl_display_flush(display_);
    pollfd readable{.fd = wl_display_get_fd(display_), .events = POLLIN};
    if (::poll(&readable, 1, 1000) > 0) {
      wl_display_read_events(display_);
    } else {
      wl_display_cancel_read(display_);
    }
  }
  fail(Code::no_display, "The desktop has closed its connection to the daemon.");
}

void Registry::refuse_missing(const wl_interface& interface) {
  fail(Code::unsupported, "The desktop does not offer deskgate {}. See `deskgate doctor`.", interface.name);
}

std::vector<std::uint32_t> Registry::offered(const wl_interface& interface, std::uint32_t version) const {
  std::vector<std::uint32_t> names;
  for (const auto& [name, global] : globals_) {
    if (global.interface == interface.name && global.version >= version) names.push_back(name);
  }
  return names;
}

void* Registry::bind(std::uint32_t name, const wl_interface& interface, std::uint32_t version) {
  return wl_registry_bind(registry_.get(), name, &interface, version);
}

}  // namespace deskgate::platform::wayland
