#include "http/pacer.h"

namespace deskgate::http {

Pacer::Turn::Turn(Pacer& pacer, gate::CallerId caller) : lane_(pacer.lane_of(caller)) {
  const std::scoped_lock first_in_line(lane_.line);
  std::unique_lock lock(lane_.mutex);
  while (lane_.starts.size() >= kMostYoung) {
    const Time room = *std::next(lane_.starts.begin(), kMostYoung - 1) + kYouth;
    if (room <= Time::clock::now()) break;
    lane_.ended.wait_until(lock, room);
  }
  start_ = lane_.starts.insert(lane_.starts.begin(), Time::clock::now());
}

Pacer::Turn::~Turn() {
  const std::scoped_lock lock(lane_.mutex);
  lane_.starts.erase(start_);
  lane_.ended.notify_one();
}

Pacer::Lane& Pacer::lane_of(gate::CallerId caller) {
  const std::scoped_lock lock(mutex_);
  return lanes_[caller];
}

}  // namespace deskgate::http
