#include "platform/linux/wayland/client/activity.h"

#include <poll.h>
#include <sys/socket.h>
#include <wayland-ext-idle-notify-v1.h>
#include <wayland-protocols.h>

#include "base/finally.h"

namespace deskgate::platform::wayland {
namespace {

// So short that nearly every event ends a spell of idleness. A longer one would never come while a film
// plays.
constexpr std::uint32_t kIdleMilliseconds = 1;
constexpr Duration kListenFor = 2min;
// A fast mouse leaves no rest between its events. Nor is one told of while a film plays, so that is no proof.
constexpr Duration kLongestWithoutRest = 10s;

Time now() {
  return std::chrono::steady_clock::now();
}

// Makes an object whose events go to `queue` from its first moment.
template <class Parent, class Make>
auto on_queue(wl_event_queue* queue, Parent* parent, Make make) {
  const Owned<void> wrapper(wl_proxy_create_wrapper(parent), wl_proxy_wrapper_destroy);
  wl_proxy_set_queue(static_cast<wl_proxy*>(wrapper.get()), queue);
  return make(static_cast<Parent*>(wrapper.get()));
}

}  // namespace

Activity::Activity(Client& client)
    : client_(client), queue_(wl_display_create_queue(client->display()), wl_event_queue_destroy) {
  reader_ = std::jthread([this] {
    wl_display* display = client_->display();
    for (pollfd readable{.fd = wl_display_get_fd(display), .events = POLLIN};;) {
      if (wl_display_prepare_read_queue(display, queue_.get()) == 0) {
        ::poll(&readable, 1, -1);
        if (wl_display_read_events(display) < 0) return;
      }
      const std::scoped_lock lock(mutex_);
      if (wl_display_dispatch_queue_pending(display, queue_.get()) < 0) return;
    }
  });
}

Activity::~Activity() {
  ::shutdown(wl_display_get_fd(client_->display()), SHUT_RDWR);
  reader_.join();
}

Duration Activity::idle() {
  const std::scoped_lock lock(mutex_);
  if (!subscription_) listen();
  asked_ = now();
  return is_busy_ && asked_ - touched_ < kLongestWithoutRest ? Duration::zero() : asked_ - touched_;
}

void Activity::excluding(const std::function<void()>& input) {
  mark();
  {
    const Finally end([&] { mark(); });
    input();
  }
  client_->round_trip();
}

// sway 1.7 has only KDE's older protocol.
void Activity::listen() {
  static constexpr auto kOnInput = [](void* self, auto* /*subscription*/) {
    static_cast<Activity*>(self)->on_input();
  };
  static constexpr auto kOnRest = [](void* self, auto* /*subscription*/) {
    static_cast<Activity*>(self)->on_rest();
  };
  static constexpr ext_idle_notification_v1_listener kStandard{kOnRest, kOnInput};
  static constexpr org_kde_kwin_idle_timeout_listener kOlder{kOnRest, kOnInput};
  wl_seat* seat = client_->seat();
  if (auto* notifier = client_->get<ext_idle_notifier_v1>(ext_idle_notifier_v1_interface)) {
    auto* made = on_queue(queue_.get(), notifier, [&](auto* parent) {
      return ext_idle_notifier_v1_get_idle_notification(parent, kIdleMilliseconds, seat);
    });
    ext_idle_notification_v1_add_listener(made, &kStandard, this);
    subscription_.reset(made, ext_idle_notification_v1_destroy);
  } else {
    auto* made = on_queue(
        queue_.get(), client_->require<org_kde_kwin_idle>(org_kde_kwin_idle_interface),
        [&](auto* parent) { return org_kde_kwin_idle_get_timeout(parent, seat, kIdleMilliseconds); });
    org_kde_kwin_idle_timeout_add_listener(made, &kOlder, this);
    subscription_.reset(made, org_kde_kwin_idle_timeout_destroy);
  }
  wl_display_flush(client_->display());
  touched_ = now();
}

void Activity::on_input() {
  is_busy_ = !ours_;
  if (is_busy_) touched_ = now();
  if (now() - asked_ < kListenFor) return;
  is_busy_ = false;
  subscription_.reset();
  wl_display_flush(client_->display());
}

void Activity::on_rest() {
  if (std::exchange(is_busy_, false)) touched_ = now();
}

// Markers come in pairs, and the compositor answers each in its turn among the events.
void Activity::mark() {
  static constexpr wl_callback_listener kListener{[](void* data, wl_callback* marker, std::uint32_t) {
    auto* self = static_cast<Activity*>(data);
    self->ours_ = !self->ours_;
    wl_callback_destroy(marker);
  }};
  const std::scoped_lock lock(mutex_);
  wl_callback_add_listener(on_queue(queue_.get(), client_->display(), wl_display_sync), &kListener, this);
}

}  // namespace deskgate::platform::wayland
