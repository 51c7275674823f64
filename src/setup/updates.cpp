#include "setup/updates.h"

namespace deskgate::setup {

Updates::Updates(Parts parts)
    : parts_(std::move(parts)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

Updates::Status Updates::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Updates::begin(Phase phase) {
  std::unique_lock lock(mutex_);
  if (status_.phase != Phase::unchecked && status_.phase != Phase::checked) return;
  status_.phase = phase;
  status_.trouble.clear();
  lock.unlock();
  begun_.notify_one();
  parts_.on_change();
}

void Updates::work(const std::stop_token& stop) {
  const auto has_step = [this] {
    return status_.phase == Phase::checking || status_.phase == Phase::installing;
  };
  for (Time due = parts_.clock.now(); !stop.stop_requested();) {
    if (parts_.daily && parts_.clock.now() >= due) check();
    std::unique_lock lock(mutex_);
    if (!begun_.wait_for(lock, stop, parts_.pace, has_step)) continue;
    Status status = status_;
    lock.unlock();
    status = take_step(status, stop);
    // At login the network is often not up yet.
    due = parts_.clock.now() + (status.trouble.empty() ? 24h : 1h);
    lock.lock();
    status_ = std::move(status);
    lock.unlock();
    parts_.on_change();
  }
}

Updates::Status Updates::take_step(const Status& status, const std::stop_token& stop) const try {
  if (status.phase == Phase::checking) return {Phase::checked, parts_.check(stop)};
  parts_.install(stop);
  return {Phase::restarting, status.available};
} catch (const std::exception& error) {
  return {Phase::checked, status.available, error.what()};
}

}  // namespace deskgate::setup
