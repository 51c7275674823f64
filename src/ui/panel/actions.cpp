#include "ui/panel/actions.h"

namespace deskgate::ui {

void Actions::attempt(const Job& job) {
  try {
    job();
  } catch (const Failure& failure) {
    QMetaObject::invokeMethod(this, [this, message = std::string(failure.what())] { complain_(message); });
  }
}

void Actions::attempt_in_background(Job job) {
  constexpr int kMostAtOnce = 8;
  workers_.setMaxThreadCount(kMostAtOnce);
  workers_.start([this, job = std::move(job)] { attempt(job); });
}

bool Actions::loosens(const gate::Change& change) const {
  try {
    return controls_.loosens(change);
  } catch (const Failure&) {
    return true;
  }
}

void Actions::make(const gate::Change& change, gate::Proof proof) {
  if (proof == gate::Proof::person || !loosens(change))
    return attempt([&] { controls_.apply(change, proof); });

  std::exchange(asking_, {}).request_stop();
  attempt_in_background([this, change, cancel = asking_.get_token()] {
    const api::Reply reply =
        controls_.request(change, {.process = "deskgate's panel or tray icon", .cancel = cancel});
    const auto* failure = std::get_if<Failure>(&reply);
    // The user knows of their own Decline.
    if (failure != nullptr && failure->code() != Code::denied && !cancel.stop_requested()) throw *failure;
  });
}

}  // namespace deskgate::ui
