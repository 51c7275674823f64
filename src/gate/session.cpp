#include "gate/session.h"

#include <algorithm>

#include "base/bytes.h"

namespace deskgate::gate {

void Interrupt::raise(const Failure& reason) {
  std::unique_lock lock(mutex_);
  if (!reason_) reason_ = reason;
  lock.unlock();
  source_.request_stop();
}

void Interrupt::check() const {
  if (const std::optional<Failure> failure = reason()) throw Failure(*failure);
}

std::optional<Failure> Interrupt::reason() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

Session::Session(Caller caller, Time now)
    : id_(random_hex(16)), caller_(std::move(caller)), last_used_(now) {}

void Session::set_peer(Peer peer) {
  const std::scoped_lock lock(mutex_);
  peer_ = std::move(peer);
}

Session::Peer Session::peer() const {
  const std::scoped_lock lock(mutex_);
  return peer_;
}

void Session::grant(const Subject& subject, Time now) {
  const std::scoped_lock lock(mutex_);
  grants_.remove_if([&](const auto& grant) { return grant.first == subject; });
  grants_.emplace_back(subject, now + kGrantLife);
}

bool Session::granted(const Subject& subject, Time now) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(grants_,
                             [&](const auto& grant) { return grant.first == subject && now < grant.second; });
}

void Session::drop_grants() {
  const std::scoped_lock lock(mutex_);
  grants_.clear();
}

void Session::enter(const std::shared_ptr<Interrupt>& call, Time now) {
  const std::scoped_lock lock(mutex_);
  if (ended_) throw *ended_;
  calls_.push_back(call);
  last_used_ = now;
}

void Session::leave(const std::shared_ptr<Interrupt>& call, Time now) {
  const std::scoped_lock lock(mutex_);
  calls_.remove(call);
  last_used_ = now;
}

void Session::interrupt(const Failure& reason) {
  std::unique_lock lock(mutex_);
  const auto calls = calls_;
  lock.unlock();
  for (const auto& call : calls) call->raise(reason);
}

void Session::end(const Failure& reason) {
  std::unique_lock lock(mutex_);
  ended_ = reason;
  lock.unlock();
  interrupt(reason);
}

bool Session::ended() const {
  const std::scoped_lock lock(mutex_);
  return ended_.has_value();
}

void Session::stop() {
  end({Code::stopped, "The user stopped this session. Do not go on unless they tell you to."});
  stopped_.request_stop();
}

Duration Session::idle_for(Time now) const {
  const std::scoped_lock lock(mutex_);
  return calls_.empty() ? now - last_used_ : Duration::zero();
}

}  // namespace deskgate::gate
