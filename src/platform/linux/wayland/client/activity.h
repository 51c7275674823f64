#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "platform/linux/wayland/client/client.h"

namespace deskgate::platform::wayland {

// When the user last touched a device. The compositor reports that someone did, but not who, so what it
// reports during our own input is left out. It listens only while it is being asked, so an idle daemon
// sleeps.
class Activity {
 public:
  explicit Activity(Client& client);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  // The user counts as active at the moment when listening began.
  Duration idle();
  // `input` sends requests on the client's connection. Returns when the compositor has acted on them.
  void excluding(const std::function<void()>& input);

 private:
  void listen();
  void on_input();
  void on_rest();
  void mark();

  Client& client_;
  Owned<wl_event_queue> queue_;
  std::mutex mutex_;
  std::shared_ptr<void> subscription_;
  Time asked_;
  Time touched_;
  // From the user's input until the next rest.
  bool is_busy_ = false;
  bool ours_ = false;
  std::jthread reader_;
};

}  // namespace deskgate::platform::wayland
