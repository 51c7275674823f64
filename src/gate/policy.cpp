#include "gate/policy.h"

#include <algorithm>
#include <array>

namespace deskgate::gate {
namespace {

bool can_be_always(Kind kind) {
  return kind == Kind::read || kind == Kind::app || kind == Kind::tool;
}

bool needs_password(const Facts& facts) {
  if (facts.rule == Rule::password || facts.key_setting == Rule::password) return true;
  return facts.level == Level::strict && !can_be_always(facts.kind) && facts.kind != Kind::consent;
}

std::vector<Answer> answers_for(const Facts& facts, bool password) {
  if (facts.kind == Kind::consent) return {Answer::decline, Answer::accept};
  std::vector<Answer> answers{Answer::deny, Answer::allow_once};
  const bool lasting = can_be_always(facts.kind) && !password;
  if (lasting || (facts.kind == Kind::key && !password)) answers.push_back(Answer::session);
  if (lasting && facts.identified && facts.level == Level::standard) answers.push_back(Answer::always);
  if (can_be_always(facts.kind) || facts.kind == Kind::command) answers.push_back(Answer::always_deny);
  return answers;
}

// Why the call needs no card at the standard level, if it needs none.
std::optional<std::string_view> reason_to_allow(const Facts& facts) {
  if (facts.kind == Kind::key && facts.key_setting == Rule::allow && facts.rule != Rule::ask) {
    return "The key is set to allow";
  }
  if (!can_be_always(facts.kind)) return std::nullopt;
  if (facts.rule == Rule::allow) return "The tool's rule is allow";
  if (facts.kind == Kind::read && !facts.rule) return "Reads are free";
  return std::nullopt;
}

std::string_view reason_to_ask(const Facts& facts) {
  if (facts.was_stopped) return "You stopped this caller";
  if (!facts.identified) return "Unidentified programs always ask";
  if (facts.rule == Rule::password) return "The tool's rule is password";
  if (facts.key_setting == Rule::password) return "The key is set to password";
  if (facts.level == Level::strict) return "The security level is strict";
  if (facts.rule == Rule::ask) return "The tool's rule is ask";
  constexpr std::array kByKind{"Reads ask",
                               "Apps ask until you allow them",
                               "Other servers' tools ask until you allow them",
                               "Actions ask every time",
                               "Commands ask every time",
                               "The key is set to ask",
                               "Looser rules need your consent"};
  return kByKind.at(static_cast<std::size_t>(facts.kind));
}

}  // namespace

bool allows(Answer answer) {
  return answer == Answer::allow_once || answer == Answer::session || answer == Answer::always ||
         answer == Answer::accept;
}

std::string_view label_of(Answer answer) {
  constexpr std::array kLabels{"Deny",        "Allow once", "This session", "Always",
                               "Always deny", "Accept",     "Decline"};
  return kLabels.at(static_cast<std::size_t>(answer));
}

Verdict decide(const Facts& facts) {
  if (facts.rule == Rule::deny) return {Decision::refuse, "The tool's rule is deny"};
  if (facts.key_setting == Rule::deny) return {Decision::refuse, "The user removed or replaced the key"};
  if (facts.grant == Grant::always_denied) return {Decision::refuse, "The user chose Always deny"};

  const bool password = needs_password(facts);
  std::vector<Answer> answers = answers_for(facts, password);
  // An earlier answer counts only where the card would offer it now.
  const auto stands = [&](Grant grant, Answer answer) {
    return facts.grant == grant && std::ranges::count(answers, answer) > 0;
  };
  if (!facts.was_stopped && !password) {
    if (stands(Grant::session, Answer::session)) return {Decision::allow, "Allowed for this session"};
    if (stands(Grant::always, Answer::always)) return {Decision::allow, "Always allowed"};
    const auto reason = reason_to_allow(facts);
    if (reason && facts.identified && facts.level == Level::standard) return {Decision::allow, *reason};
  }
  return {Decision::ask, reason_to_ask(facts), std::move(answers), password};
}

bool is_tighter(const Verdict& verdict, const Verdict& other) {
  return std::pair(verdict.decision, verdict.password) > std::pair(other.decision, other.password);
}

Rule default_rule(Kind kind) {
  return kind == Kind::read || kind == Kind::key ? Rule::allow : Rule::ask;
}

bool can_have_rule(Kind kind, Rule rule) {
  return rule != Rule::allow || can_be_always(kind) || kind == Kind::key;
}

bool client_may_ask(const Facts& facts) {
  return (facts.kind == Kind::read || facts.kind == Kind::tool) && facts.identified && !facts.was_stopped &&
         !needs_password(facts);
}

}  // namespace deskgate::gate
