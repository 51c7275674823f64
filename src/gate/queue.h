// The requests that wait for the user, as a state machine with no thread and no clock.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "base/failure.h"
#include "gate/caller.h"
#include "gate/card.h"

namespace deskgate::gate {

struct Request {
  std::string session;
  // Requests of one session with the same subject share a card.
  std::optional<Subject> shared;
  Card card;
};

// What stands behind an answer. A refusal needs none.
enum class Proof {
  // A physical click or key.
  person,
  // Synthetic input or an accessibility action.
  none,
  // The password is to vouch for it.
  password,
};

// The user's answer, or why there is none.
using Ruling = std::variant<Answer, Failure>;

class Queue {
 public:
  using Ticket = std::uint64_t;
  static constexpr std::size_t kMostPerSession = 8;
  static constexpr std::size_t kMostInAll = 32;

  // Throws busy.
  Ticket add(Request request);
  // Takes the request out, whether or not it has a ruling.
  void remove(Ticket ticket);
  std::optional<Ruling> ruling(Ticket ticket) const;

  // Does nothing unless `card` is the one in front and offers that answer.
  void answer(CardId card, Answer answer, Proof proof, Time now);
  // Whether this request is the one that must now ask for the password.
  bool owes_password(Ticket ticket) const;
  // Ends the password step, with the failure if it did not succeed.
  void authenticated(CardId card, const std::optional<Failure>& failure, Time now);
  void expire(Time now);
  void refuse_all(const Failure& failure);

  std::optional<Card> front() const;
  bool empty() const { return groups_.empty(); }

 private:
  // The requests behind one card.
  struct Group {
    CardId id = 0;
    std::map<Ticket, Request> requests;
    Card::Stage stage = Card::Stage::asking;
    Answer awaiting_password = Answer::deny;

    const Request& first() const { return requests.begin()->second; }
  };

  void rule_on_front(const Ruling& ruling);

  std::list<Group> groups_;
  std::map<Ticket, Ruling> rulings_;
  std::uint64_t last_id_ = 0;
};

}  // namespace deskgate::gate
