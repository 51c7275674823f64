#include "gate/approvals.h"

#include <thread>

#include "base/finally.h"

namespace deskgate::gate {
namespace {

Failure no_display() {
  return {Code::no_display,
          "The daemon has no display to ask the user on. The user can start `deskgate serve` on their "
          "desktop, or `deskgate serve --terminal`."};
}

Answer answer_in(const Ruling& ruling) {
  if (const auto* failure = std::get_if<Failure>(&ruling)) throw *failure;
  return std::get<Answer>(ruling);
}

}  // namespace

void Approvals::present_on(Presenter* presenter) {
  const Lock lock(mutex_);
  presenter_ = presenter;
  if (presenter_ == nullptr) queue_.refuse_all(no_display());
  if (presenter_ != nullptr) presented_.reset();
  publish();
}

void Approvals::answer(CardId card, Answer answer, Proof proof) {
  const Lock lock(mutex_);
  queue_.answer(card, answer, proof, clock_.now());
  publish();
}

std::optional<Answer> Approvals::ask(Request request, const std::stop_token& stop,
                                     const std::function<bool()>& still_needed) {
  request.card = presentable(std::move(request.card));
  Lock lock(mutex_);
  if (presenter_ == nullptr) throw no_display();
  const Queue::Ticket ticket = queue_.add(std::move(request));
  publish();
  lock.unlock();

  // On a thread of its own, so that whatever ends this wait also closes the password dialog.
  std::jthread password_step;
  const Finally leave([&] { withdraw(ticket); });
  const auto password_is_due = [&] { return !password_step.joinable() && queue_.owes_password(ticket); };
  for (;;) {
    const std::uint64_t seen = reconsidered_;
    const bool needed = still_needed();
    Lock waiting(mutex_);
    changed_.wait_for(waiting, stop, 1s, [&] {
      return !needed || seen != reconsidered_ || queue_.ruling(ticket) || password_is_due();
    });
    queue_.expire(clock_.now());
    if (stop.stop_requested()) return std::nullopt;
    if (const std::optional<Ruling> ruling = queue_.ruling(ticket)) return answer_in(*ruling);
    if (!needed) return std::nullopt;
    if (password_is_due())
      password_step = std::jthread(
          [this, card = *queue_.front()](const std::stop_token& over) { authenticate(card, over); });
    publish();
  }
}

void Approvals::reconsider() {
  const Lock lock(mutex_);
  ++reconsidered_;
  changed_.notify_all();
}

void Approvals::wait_until_clear(const std::stop_token& stop) {
  Lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return queue_.empty(); });
}

bool Approvals::clear() const {
  const Lock lock(mutex_);
  return queue_.empty();
}

// The card stays in front meanwhile, so agents' input is still held while the user types.
void Approvals::authenticate(const Card& card, const std::stop_token& stop) {
  std::optional<Failure> failure;
  try {
    authenticator_.confirm(card.notice.title, stop, card.deadline - clock_.now());
  } catch (const Failure& refusal) {
    failure = refusal;
  }
  const Lock lock(mutex_);
  if (!stop.stop_requested()) queue_.authenticated(card.id, failure, clock_.now());
  publish();
}

void Approvals::withdraw(Queue::Ticket ticket) {
  const Lock lock(mutex_);
  queue_.remove(ticket);
  publish();
}

void Approvals::publish() {
  std::optional<Card> card = queue_.front();
  changed_.notify_all();
  if (card == presented_) return;
  if (presenter_ != nullptr) presenter_->present(card);
  presented_ = std::move(card);
  changes_.notify();
}

}  // namespace deskgate::gate
