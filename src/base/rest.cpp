#include "base/rest.h"

#include <condition_variable>
#include <mutex>

namespace deskgate {

bool rest(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, duration, [&] { return stop.stop_requested(); });
}

}  // namespace deskgate
