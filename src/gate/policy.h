// Whether a call runs, is refused or goes to the user: a pure function of facts.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "api/spec.h"
#include "base/names.h"

namespace deskgate::gate {

using api::Kind;

DESKGATE_ENUM(Level, standard, strict);
// From the loosest to the tightest.
DESKGATE_ENUM(Rule, allow, ask, password, deny);
// What the user has already said about this caller and this app, tool or key.
DESKGATE_ENUM(Grant, none, session, always, always_denied);
DESKGATE_ENUM(Answer, deny, allow_once, session, always, always_deny, accept, decline);
// From the loosest to the tightest.
DESKGATE_ENUM(Decision, allow, ask, refuse);

bool allows(Answer answer);
// The text of the answer's button.
std::string_view label_of(Answer answer);

struct Facts {
  Kind kind = Kind::action;
  Level level = Level::standard;
  std::optional<Rule> rule;
  // The own setting of the saved key that the call uses. A key that is gone counts as deny.
  Rule key_setting = Rule::ask;
  Grant grant = Grant::none;
  bool identified = false;
  // The user stopped one of this caller's sessions, and has allowed it nothing since.
  bool was_stopped = false;
};

struct Verdict {
  Decision decision = Decision::refuse;
  // The rule that decided, in words for the card and the log.
  std::string_view rule;
  // For Decision::ask: the card's buttons, and whether an allow needs the password too.
  std::vector<Answer> answers;
  bool password = false;

  bool operator==(const Verdict&) const = default;
};

Verdict decide(const Facts& facts);

// Whether `verdict` wants more of the user than `other` does.
bool is_tighter(const Verdict& verdict, const Verdict& other);

// The rule that changes nothing for a tool of this kind.
Rule default_rule(Kind kind);
bool can_have_rule(Kind kind, Rule rule);

// Whether a caller that the user trusts to ask may put this question in place of the card.
bool client_may_ask(const Facts& facts);

}  // namespace deskgate::gate
