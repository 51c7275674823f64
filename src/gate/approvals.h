// Where calls, on their own threads, meet the user.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/clock.h"
#include "base/signal.h"
#include "gate/ports.h"
#include "gate/queue.h"

namespace deskgate::gate {

class Approvals {
 public:
  Approvals(const Clock& clock, Authenticator& authenticator)
      : clock_(clock), authenticator_(authenticator) {}

  // With no presenter, requests fail as no_display, the waiting ones too.
  void present_on(Presenter* presenter);
  void answer(CardId card, Answer answer, Proof proof);

  // Blocks until the user answers, or throws why they did not. `still_needed` is asked every second and
  // after `reconsider`. If it says no, or on `stop`, the request is withdrawn with no answer.
  std::optional<Answer> ask(Request request, const std::stop_token& stop,
                            const std::function<bool()>& still_needed);
  void reconsider();

  // Blocks while a card is up, or until `stop`.
  void wait_until_clear(const std::stop_token& stop);
  bool clear() const;
  // The card in front changed.
  Signal& changes() { return changes_; }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void authenticate(const Card& card, const std::stop_token& stop);
  void withdraw(Queue::Ticket ticket);
  void publish();

  const Clock& clock_;
  Authenticator& authenticator_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Signal changes_;
  Queue queue_;
  Presenter* presenter_ = nullptr;
  std::optional<Card> presented_;
  std::atomic<std::uint64_t> reconsidered_ = 0;
};

}  // namespace deskgate::gate
