// What the gate needs from the outside.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/names.h"
#include "gate/caller.h"
#include "gate/card.h"
#include "gate/policy.h"

namespace deskgate::gate {

// Shows the card in front, or none. Called on any thread with the queue locked: it only hands the card
// over, and answers later, through Approvals::answer.
class Presenter {
 public:
  virtual ~Presenter() = default;
  virtual void present(const std::optional<Card>& card) = 0;
};

// Asks the user for their password.
class Authenticator {
 public:
  virtual ~Authenticator() = default;
  // Returns only on success. Throws denied, saying why, and gives up on `stop` or after `patience`.
  virtual void confirm(const std::string& reason, const std::stop_token& stop, Duration patience) = 0;
};

class Tokens {
 public:
  virtual ~Tokens() = default;
  virtual std::optional<Caller> caller_of(std::string_view token) = 0;
  // Returns the token, which is not kept. A caller of that name is replaced, and its rules go with it.
  virtual std::string issue(const std::string& name) = 0;
  virtual std::optional<Caller> revoke(std::string_view name) = 0;
};

struct Settings {
  Level level = Level::standard;
  bool paused = false;
  // "Let agents use this computer".
  bool enabled = true;
};

// What the user has decided. A change is on disk when its call returns.
class Rulebook {
 public:
  virtual ~Rulebook() = default;
  virtual Settings settings() = 0;
  virtual std::optional<Rule> rule(CallerId caller, std::string_view tool) = 0;
  // None, always or always_denied.
  virtual Grant grant(CallerId caller, const Subject& subject) = 0;
  virtual void remember(CallerId caller, const Subject& subject, Grant grant) = 0;
  virtual bool was_stopped(CallerId caller) = 0;
  virtual void set_stopped(CallerId caller, bool stopped) = 0;
};

class AuditLog {
 public:
  virtual ~AuditLog() = default;
  // Adds the time and appends one line. Throws if it cannot.
  virtual void write(json::object record) = 0;
};

}  // namespace deskgate::gate
