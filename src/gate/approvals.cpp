#include "gate/approvals.h"

#include "base/finally.h"

namespace deskgate::gate {
namespace {

Failure no_display() {
  return {Code::no_display,
          "The daemon has no display to ask the user on. The user can start `deskgate serve` on their "
          "desktop, or `deskgate serve --terminal`."};
}

}  // namespace

void Approvals::present_on(Presenter* presenter) {
  const Lock lock(mutex_);
  presenter_ = presenter;
  presented_.reset();
  if (presenter_ == nullptr) queue_.refuse_all(no_display());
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
  std::uint64_t seen = reconsidered_;
  publish();
  lock.unlock();

  const Finally leave([&] { withdraw(ticket); });
  while (!stop.stop_requested() && still_needed()) {
    const std::optional<Ruling> ruling = wait(ticket, stop, seen);
    if (!ruling) continue;
    if (const auto* failure = std::get_if<Failure>(&*ruling)) throw *failure;
    return std::get<Answer>(*ruling);
  }
  return std::nullopt;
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

std::optional<Ruling> Approvals::wait(Queue::Ticket ticket, const std::stop_token& stop,
                                      std::uint64_t& seen) {
  Lock lock(mutex_);
  changed_.wait_for(lock, stop, 1s, [&] {
    return seen != reconsidered_ || queue_.ruling(ticket) || queue_.owes_password(ticket);
  });
  seen = reconsidered_;
  if (queue_.owes_password(ticket)) authenticate(lock, stop);
  queue_.expire(clock_.now());
  publish();
  return stop.stop_requested() ? std::nullopt : queue_.ruling(ticket);
}

// The card stays in front meanwhile, so agents' input is still held while the user types.
void Approvals::authenticate(Lock& lock, const std::stop_token& stop) {
  const Card card = *queue_.front();
  std::optional<Failure> failure;
  lock.unlock();
  try {
    authenticator_.confirm(card.notice.title, stop, card.deadline - clock_.now());
  } catch (const Failure& refusal) {
    failure = refusal;
  }
  lock.lock();
  queue_.authenticated(card.id, failure, clock_.now());
}

void Approvals::withdraw(Queue::Ticket ticket) {
  const Lock lock(mutex_);
  queue_.remove(ticket);
  publish();
}

void Approvals::publish() {
  std::optional<Card> card = queue_.front();
  if (presenter_ != nullptr && card != presented_) presenter_->present(card);
  presented_ = std::move(card);
  changed_.notify_all();
}

}  // namespace deskgate::gate
