#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "tools/apps/geometry.h"

namespace deskgate::platform::x11 {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

// A reply or an event. Null where the request failed, as when a window has just closed.
template <class T>
using Owned = std::unique_ptr<T, Free>;

class Property {
 public:
  explicit Property(Owned<xcb_get_property_reply_t> reply) : reply_(std::move(reply)) {}

  std::string_view text() const;
  std::span<const std::uint32_t> words() const;
  bool has(std::uint32_t word) const;

 private:
  Owned<xcb_get_property_reply_t> reply_;
};

// Safe to share between threads, as long as none waits for events.
class Connection {
 public:
  // Throws no_display.
  Connection();

  operator xcb_connection_t*() const { return xcb_.get(); }
  xcb_window_t root() const { return root_; }
  apps::Rect screen() const;
  xcb_atom_t atom(std::string_view name) const;

  template <class Reply, class Cookie>
  Owned<Reply> get(Reply* (*reply)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
    xcb_generic_error_t* error = nullptr;
    Owned<Reply> result(reply(*this, cookie, &error));
    std::free(error);
    return result;
  }

  xcb_get_property_cookie_t ask_property(xcb_window_t window, std::string_view name) const;
  Property property(xcb_get_property_cookie_t cookie) const {
    return Property(get(xcb_get_property_reply, cookie));
  }

  // Whether a checked request went through.
  bool succeeded(xcb_void_cookie_t cookie) const;
  // Returns when the server has done all that was asked.
  void round_trip() const;
  // A window that is never shown.
  xcb_window_t hidden_window() const { return hidden_; }

  void listen(xcb_window_t window, std::uint32_t events) const;
  // Whether an event that `matches` comes in time. Other events are dropped.
  bool wait_for(Duration patience, const std::function<bool(const xcb_generic_event_t&)>& matches) const;

  // Holds up all other clients while `step` runs. It must not open a connection.
  void alone(const std::function<void()>& step) const;

 private:
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> xcb_;
  xcb_window_t root_ = 0;
  xcb_window_t hidden_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<std::string, xcb_atom_t, std::less<>> atoms_;
};

// The connection that windows and input share, so that one can be checked while the other has the server
// alone.
class Display {
 public:
  // Connects on first use, and again after the display has gone away.
  std::shared_ptr<const Connection> connection();

 private:
  std::mutex mutex_;
  std::shared_ptr<const Connection> connection_;
};

inline int type_of(const xcb_generic_event_t& event) {
  return event.response_type & 0x7F;
}

}  // namespace deskgate::platform::x11
