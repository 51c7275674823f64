#include "daemon/tidier.h"

#include <malloc.h>

#include "base/rest.h"

namespace deskgate::daemon {

Tidier::Tidier(Signal& activity)
    : thread_([this](const std::stop_token& stop) { watch(stop); }),
      subscription_(activity.listen([this] { stir(); })) {
  // It would have eight heaps a core, and trimming frees the end of only the first.
  ::mallopt(M_ARENA_MAX, 2);
}

void Tidier::stir() {
  if (!stirred_.exchange(true)) stirred_.notify_one();
}

void Tidier::watch(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { stir(); });
  while (!stop.stop_requested()) {
    stirred_.wait(false);
    stirred_ = false;
    if (rest(3s, stop) && !stirred_) ::malloc_trim(0);
  }
}

}  // namespace deskgate::daemon
