#include "gate/sessions.h"

namespace deskgate::gate {

std::shared_ptr<Session> Sessions::open(const Caller& caller) {
  auto session = std::make_shared<Session>(caller, clock_.now());
  const std::scoped_lock lock(mutex_);
  opened_.emplace(session->id(), session);
  changes_.notify();
  return session;
}

void Sessions::close(const std::shared_ptr<Session>& session) {
  session->end({Code::stopped, "The client disconnected."});
  const std::scoped_lock lock(mutex_);
  opened_.erase(session->id());
  changes_.notify();
}

std::shared_ptr<Session> Sessions::find(const Caller& caller, std::string_view id) {
  const std::scoped_lock lock(mutex_);
  const auto found = opened_.find(id);
  return found != opened_.end() && found->second->caller().id == caller.id ? found->second : nullptr;
}

std::shared_ptr<Session> Sessions::of_token(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  drop_idle();
  std::shared_ptr<Session>& session = of_tokens_[caller.id];
  if (!session) {
    session = std::make_shared<Session>(caller, clock_.now());
    changes_.notify();
  }
  return session;
}

std::vector<std::shared_ptr<Session>> Sessions::all() {
  const std::scoped_lock lock(mutex_);
  drop_idle();
  std::vector<std::shared_ptr<Session>> sessions;
  sessions.reserve(opened_.size() + of_tokens_.size());
  for (const auto& [id, session] : opened_) sessions.push_back(session);
  for (const auto& [caller, session] : of_tokens_) sessions.push_back(session);
  return sessions;
}

void Sessions::drop_idle() {
  std::erase_if(of_tokens_,
                [&](const auto& entry) { return entry.second->idle_for(clock_.now()) >= kIdleLimit; });
}

}  // namespace deskgate::gate
