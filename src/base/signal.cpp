#include "base/signal.h"

namespace deskgate {

Signal::Subscription Signal::listen(std::function<void()> listener) {
  const std::scoped_lock lock(mutex_);
  const auto place = listeners_.insert(listeners_.end(), std::move(listener));
  return {this, [place](Signal* signal) {
            const std::scoped_lock leaving(signal->mutex_);
            signal->listeners_.erase(place);
          }};
}

void Signal::notify() {
  const std::scoped_lock lock(mutex_);
  for (const auto& listener : listeners_) listener();
}

}  // namespace deskgate
