#include "tools/files/keeper.h"

namespace deskgate::tools::files {

Keeper::Keeper(const Access& access, Ports ports, std::initializer_list<Signal*> sources)
    : access_(access), ports_(std::move(ports)) {
  for (Signal* source : sources) {
    subscriptions_.push_back(source->listen([this] {
      const std::scoped_lock lock(mutex_);
      if (!std::exchange(due_, true)) woken_.notify_all();
    }));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
}

std::shared_ptr<const Index> Keeper::index() {
  const std::scoped_lock turn(updating_);
  update(true);
  if (!index_) throw switched_off();
  return index_;
}

std::optional<Progress> Keeper::progress() const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Index> index = index_;
  lock.unlock();
  return index ? std::optional(index->progress()) : std::nullopt;
}

std::stop_token Keeper::until_off() {
  const std::scoped_lock lock(mutex_);
  return off_.get_token();
}

void Keeper::keep(const std::stop_token& stop) {
  // Every call is news, so news is taken in batches. With none, a covered folder may still have appeared.
  constexpr Duration kBatch = 100ms;
  constexpr Duration kBetweenLooks = 60s;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, stop, kBetweenLooks, [&] { return due_; });
    woken_.wait_for(lock, stop, kBatch, [] { return false; });
    due_ = false;
    lock.unlock();
    try {
      const std::scoped_lock turn(updating_);
      if (!stop.stop_requested()) update(false);
    } catch (const Failure&) {
      // The rules cannot be read, which every call reports. The next round tries again.
      continue;
    }
  }
}

void Keeper::update(bool needed) {
  const bool on = access_.switched_on();
  if (!on) {
    std::unique_lock lock(mutex_);
    std::stop_source running = std::exchange(off_, {});
    lock.unlock();
    running.request_stop();
  }
  const bool wanted = on && (needed || index_ || access_.anybody_has_files());
  std::vector<std::filesystem::path> folders =
      wanted ? access_.folders() : std::vector<std::filesystem::path>();
  const auto put = [&](std::shared_ptr<Index> index) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(index_, std::move(index));
  };
  // A call may still hold the old one, which must not write to the cache any more.
  if (index_ && (!wanted || folders != index_->roots())) put(nullptr)->stop();
  if (wanted && !index_) put(std::make_shared<Index>(std::move(folders), ports_));
  if (!on && !destroyed_) ports_.cache.destroy();
  destroyed_ = !on;
}

}  // namespace deskgate::tools::files
