#include "platform/linux/x11/connection.h"

#include <poll.h>

#include <algorithm>

#include "base/failure.h"
#include "base/finally.h"

namespace deskgate::platform::x11 {

std::string_view Property::text() const {
  if (!reply_) return {};
  return {static_cast<const char*>(xcb_get_property_value(reply_.get())),
          static_cast<std::size_t>(xcb_get_property_value_length(reply_.get()))};
}

std::span<const std::uint32_t> Property::words() const {
  if (!reply_ || reply_->format != 32) return {};
  return {static_cast<const std::uint32_t*>(xcb_get_property_value(reply_.get())), reply_->value_len};
}

bool Property::has(std::uint32_t word) const {
  return std::ranges::count(words(), word) > 0;
}

Connection::Connection() : xcb_(nullptr, xcb_disconnect) {
  int number = 0;
  xcb_.reset(xcb_connect(nullptr, &number));
  if (xcb_connection_has_error(*this) != 0) {
    fail(Code::no_display,
         "The daemon has no X11 display, so it sees no apps. The user can start `deskgate serve` on their "
         "desktop.");
  }
  xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(*this));
  for (; number > 0; --number) xcb_screen_next(&screens);
  root_ = screens.data->root;
  hidden_ = xcb_generate_id(*this);
  xcb_create_window(*this, 0, hidden_, root_, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, 0, nullptr);
}

apps::Rect Connection::screen() const {
  const auto size = get(xcb_get_geometry_reply, xcb_get_geometry(*this, root_));
  return size ? apps::Rect{0, 0, size->width, size->height} : apps::Rect{};
}

xcb_atom_t Connection::atom(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = atoms_.find(name); known != atoms_.end()) return known->second;
  const auto reply = get(xcb_intern_atom_reply, xcb_intern_atom(*this, 0, name.size(), name.data()));
  return atoms_[std::string(name)] = reply ? reply->atom : xcb_atom_t{XCB_ATOM_NONE};
}

xcb_get_property_cookie_t Connection::ask_property(xcb_window_t window, std::string_view name) const {
  constexpr std::uint32_t kMostWords = 4096;
  return xcb_get_property(*this, 0, window, atom(name), XCB_ATOM_ANY, 0, kMostWords);
}

bool Connection::succeeded(xcb_void_cookie_t cookie) const {
  return !Owned<xcb_generic_error_t>(xcb_request_check(*this, cookie));
}

void Connection::round_trip() const {
  get(xcb_get_input_focus_reply, xcb_get_input_focus(*this));
}

void Connection::listen(xcb_window_t window, std::uint32_t events) const {
  xcb_change_window_attributes(*this, window, XCB_CW_EVENT_MASK, &events);
}

bool Connection::wait_for(Duration patience,
                          const std::function<bool(const xcb_generic_event_t&)>& matches) const {
  using std::chrono::steady_clock;
  xcb_flush(*this);
  for (const Time deadline = steady_clock::now() + patience; xcb_connection_has_error(*this) == 0;) {
    while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(*this)}) {
      if (matches(*event)) return true;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
    if (left <= 0ms) break;
    pollfd readable{.fd = xcb_get_file_descriptor(*this), .events = POLLIN};
    ::poll(&readable, 1, static_cast<int>(left.count()));
  }
  return false;
}

void Connection::alone(const std::function<void()>& step) const {
  xcb_grab_server(*this);
  const Finally release([&] {
    xcb_ungrab_server(*this);
    round_trip();
  });
  step();
}

std::shared_ptr<const Connection> Display::connection() {
  const std::scoped_lock lock(mutex_);
  // Nobody reads this connection's events, and every client is sent a few.
  if (connection_) connection_->wait_for(0s, [](const auto&) { return false; });
  if (!connection_ || xcb_connection_has_error(*connection_) != 0)
    connection_ = std::make_shared<Connection>();
  return connection_;
}

}  // namespace deskgate::platform::x11
