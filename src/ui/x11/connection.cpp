#include "ui/x11/connection.h"

#include <future>
#include <thread>

#include "base/clock.h"

namespace deskgate::ui::x11 {

bool display_answers() {
  std::packaged_task<bool()> probe([] {
    xcb_connection_t* connection = xcb_connect(nullptr, nullptr);
    const bool connected = xcb_connection_has_error(connection) == 0;
    xcb_disconnect(connection);
    return connected;
  });
  std::future<bool> answer = probe.get_future();
  // xcb has no time-out, so a server that hangs keeps this thread.
  std::thread(std::move(probe)).detach();
  return answer.wait_for(5s) == std::future_status::ready && answer.get();
}

Connection::Connection(const std::function<void()>& on_readable) : connection_(nullptr, xcb_disconnect) {
  int screen = 0;
  connection_.reset(xcb_connect(nullptr, &screen));
  if (xcb_connection_has_error(get()) != 0) return;

  xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
  for (; screen > 0; --screen) xcb_screen_next(&screens);
  root_ = screens.data->root;

  QObject::connect(&readable_, &QSocketNotifier::activated, [this, on_readable] {
    on_readable();
    readable_.setEnabled(xcb_connection_has_error(get()) == 0);
  });
  readable_.setSocket(xcb_get_file_descriptor(get()));
  readable_.setEnabled(true);
}

void Connection::round_trip() const {
  own(xcb_get_input_focus_reply(get(), xcb_get_input_focus(get()), nullptr));
}

}  // namespace deskgate::ui::x11
