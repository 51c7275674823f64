#include "http/seats.h"

namespace deskgate::http {

Seats::Seat Seats::take(gate::CallerId caller) {
  std::unique_lock lock(mutex_);
  if (taken_.count(caller) >= kMostPerCaller) return nullptr;
  const auto place = taken_.insert(caller);
  lock.unlock();
  return {this, [place](Seats* seats) {
            const std::scoped_lock leaving(seats->mutex_);
            seats->taken_.erase(place);
          }};
}

}  // namespace deskgate::http
