// A connection to the X server beside Qt's, for what Qt does not tell.
#pragma once

#include <xcb/xcb.h>

#include <QSocketNotifier>
#include <cstdlib>
#include <functional>
#include <memory>

namespace deskgate::ui::x11 {

struct Free {
  void operator()(void* reply) const { std::free(reply); }
};

template <class Reply>
std::unique_ptr<Reply, Free> own(Reply* reply) {
  return std::unique_ptr<Reply, Free>(reply);
}

// Whether $DISPLAY takes a connection within a few seconds. Qt aborts if left to find out.
bool display_answers();

// If it breaks, every reply is null.
class Connection {
 public:
  explicit Connection(const std::function<void()>& on_readable);

  xcb_connection_t* get() const { return connection_.get(); }
  xcb_window_t root() const { return root_; }
  // Returns once all that the server sent before now can be polled.
  void round_trip() const;

 private:
  std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> connection_;
  xcb_window_t root_ = XCB_NONE;
  QSocketNotifier readable_{QSocketNotifier::Read};
};

}  // namespace deskgate::ui::x11
