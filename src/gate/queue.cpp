#include "gate/queue.h"

#include <algorithm>

namespace deskgate::gate {
namespace {

Failure crowded(std::size_t waiting) {
  return {Code::busy,
          fmt::format("{} requests already wait for the user. Try again when they are answered.", waiting)};
}

}  // namespace

Queue::Ticket Queue::add(Request request) {
  std::size_t in_all = 0;
  std::size_t in_session = 0;
  std::map<std::string_view, std::vector<Ticket>> by_caller;
  for (const Group& group : groups_) {
    in_all += group.requests.size();
    if (group.first().session == request.session) in_session += group.requests.size();
    for (const auto& [ticket, waiting] : group.requests) by_caller[waiting.card.caller].push_back(ticket);
  }
  if (in_session >= kMostPerSession) throw crowded(in_session);
  if (in_all >= kMostInAll) {
    // A caller can open any number of sessions. With over half the places, it gives its last up to another.
    const auto hog = std::ranges::find_if(
        by_caller, [](const auto& caller) { return caller.second.size() > kMostInAll / 2; });
    if (hog == by_caller.end() || hog->first == request.card.caller) throw crowded(in_all);
    const Ticket last = hog->second.back();
    remove(last);
    rulings_.emplace(last, crowded(in_all));
  }

  auto group = std::ranges::find_if(groups_, [&](const Group& waiting) {
    const Request& first = waiting.first();
    return request.shared && first.shared == request.shared && first.session == request.session &&
           first.card.verdict == request.card.verdict && waiting.stage != Card::Stage::authenticating;
  });
  if (group == groups_.end()) group = groups_.emplace(groups_.end());
  // The new id voids a click that was aimed at the card without this request.
  group->id = ++last_id_;
  group->requests.emplace(last_id_, std::move(request));
  return last_id_;
}

void Queue::remove(Ticket ticket) {
  rulings_.erase(ticket);
  for (Group& group : groups_) group.requests.erase(ticket);
  groups_.remove_if([](const Group& group) { return group.requests.empty(); });
}

std::optional<Ruling> Queue::ruling(Ticket ticket) const {
  const auto found = rulings_.find(ticket);
  return found == rulings_.end() ? std::nullopt : std::optional(found->second);
}

void Queue::answer(CardId card, Answer answer, Proof proof, Time now) {
  expire(now);
  if (empty() || groups_.front().id != card) return;
  Group& group = groups_.front();
  const Verdict& verdict = group.first().card.verdict;
  if (std::ranges::count(verdict.answers, answer) == 0) return;

  if (!allows(answer)) return rule_on_front(answer);
  if (group.stage == Card::Stage::authenticating) return;
  if (proof == Proof::none) {
    group.stage = Card::Stage::doubted;
  } else if (proof == Proof::password || verdict.password) {
    group.stage = Card::Stage::authenticating;
    group.awaiting_password = answer;
  } else {
    rule_on_front(answer);
  }
}

bool Queue::owes_password(Ticket ticket) const {
  return !empty() && groups_.front().stage == Card::Stage::authenticating &&
         groups_.front().requests.begin()->first == ticket;
}

void Queue::authenticated(CardId card, const std::optional<Failure>& failure, Time now) {
  expire(now);
  if (empty() || groups_.front().id != card || groups_.front().stage != Card::Stage::authenticating) return;
  rule_on_front(failure ? Ruling(*failure) : Ruling(groups_.front().awaiting_password));
}

void Queue::expire(Time now) {
  std::vector<Ticket> overdue;
  for (const Group& group : groups_) {
    for (const auto& [ticket, request] : group.requests) {
      if (request.card.deadline <= now) overdue.push_back(ticket);
    }
  }
  for (const Ticket ticket : overdue) {
    remove(ticket);
    rulings_.emplace(ticket,
                     Failure(Code::expired, "The user did not answer in time. Ask whether they are there."));
  }
}

void Queue::refuse_all(const Failure& failure) {
  while (!empty()) rule_on_front(failure);
}

std::optional<Card> Queue::front() const {
  if (empty()) return std::nullopt;
  const Group& group = groups_.front();
  Card card = group.first().card;
  card.id = group.id;
  card.stage = group.stage;
  card.more_waiting = groups_.size() - 1;
  card.notice.details.clear();
  for (const auto& [ticket, request] : group.requests) {
    std::ranges::copy(request.card.notice.details, std::back_inserter(card.notice.details));
  }
  put_warnings_first(card.notice);
  return card;
}

void Queue::rule_on_front(const Ruling& ruling) {
  for (const auto& [ticket, request] : groups_.front().requests) rulings_.emplace(ticket, ruling);
  groups_.pop_front();
}

}  // namespace deskgate::gate
