// What the gate needs from the outside.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/json.h"
#include "gate/caller.h"
#include "gate/card.h"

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

class AuditLog {
 public:
  virtual ~AuditLog() = default;
  // Adds the time and appends one line. Throws if it cannot.
  virtual void write(json::object record) = 0;
};

}  // namespace deskgate::gate
