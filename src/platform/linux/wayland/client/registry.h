// What a compositor offers.
#pragma once

#include <wayland-client.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace deskgate::platform::wayland {

// An object of a protocol, with the request that destroys it.
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Stands in a listener for an event that is of no interest.
inline constexpr auto ignore = [](auto... /*arguments*/) {};

// It has a queue of its own, so it can share a connection with a toolkit. Objects that it binds are on that
// queue. For one thread at a time.
class Registry {
 public:
  explicit Registry(wl_display* display);

  wl_display* display() const { return display_; }

  // Null if the compositor does not offer it in that version. It lives as long as the connection.
  template <class T>
  T* get(const wl_interface& interface, std::uint32_t version = 1) {
    void*& bound = bound_[&interface];
    if (const std::vector<std::uint32_t> names = offered(interface, version);
        bound == nullptr && !names.empty())
      bound = bind(names.front(), interface, version);
    return static_cast<T*>(bound);
  }

  // The same, but throws unsupported.
  template <class T>
  T* require(const wl_interface& interface, std::uint32_t version = 1) {
    T* bound = get<T>(interface, version);
    if (bound == nullptr) refuse_missing(interface);
    return bound;
  }

  wl_seat* seat() { return require<wl_seat>(wl_seat_interface, 3); }
  // By name.
  std::map<std::string, Owned<wl_output>> outputs();

  // Returns when the compositor has done all that was asked, and its events have been handled. Throws
  // no_display if it has gone, or unresponsive.
  void round_trip();
  void dispatch_until(const bool& done);

 private:
  struct Global {
    std::string interface;
    std::uint32_t version = 0;
  };

  [[noreturn]] static void refuse_missing(const wl_interface& interface);
  std::vector<std::uint32_t> offered(const wl_interface& interface, std::uint32_t version) const;
  void* bind(std::uint32_t name, const wl_interface& interface, std::uint32_t version);

  wl_display* display_;
  Owned<wl_event_queue> queue_;
  // The display, as seen from our queue.
  Owned<void> wrapper_;
  Owned<wl_registry> registry_{nullptr, wl_registry_destroy};
  std::map<std::uint32_t, Global> globals_;
  std::map<const wl_interface*, void*> bound_;
};

}  // namespace deskgate::platform::wayland
