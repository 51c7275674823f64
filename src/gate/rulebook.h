// What the user has decided.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "gate/caller.h"
#include "gate/policy.h"

namespace deskgate::gate {

struct Settings {
  Level level = Level::standard;
  bool paused = false;
  // The switches "Let agents use this computer" and "Files".
  bool enabled = true;
  bool files = true;

  bool operator==(const Settings&) const = default;
};

// Why no call runs at all, if that is so.
std::optional<Failure> refusal_by(const Settings& settings);
// Why no call of a caller that has no standing runs.
Failure revoked();

struct Standing {
  Caller caller;
  // Its client's own prompt may replace the card.
  bool trusted_to_ask = false;
  // The user stopped one of its sessions, and has allowed it nothing since.
  bool was_stopped = false;
};

struct ToolRule {
  std::string tool;
  Rule rule = Rule::ask;
  // None for every caller.
  std::optional<Caller> caller;
};

// An answer of Always or Always deny.
struct Remembered {
  Caller caller;
  Subject subject;
  Grant grant = Grant::none;
};

// A change is on disk when its call returns.
class Rulebook {
 public:
  virtual ~Rulebook() = default;

  virtual Settings settings() = 0;
  virtual void set_settings(const Settings& settings) = 0;

  // The caller's own rule, else the one for every caller.
  virtual std::optional<Rule> rule(CallerId caller, std::string_view tool) = 0;
  // With no caller it is for every caller, and replaces their own. With no rule, the default holds again.
  virtual void set_rule(std::optional<CallerId> caller, std::string_view tool, std::optional<Rule> rule) = 0;
  virtual std::vector<ToolRule> rules() = 0;

  // Another server's tool has this definition now. If it had another, its `allow` rules are dropped.
  virtual void define(std::string_view tool, std::string_view fingerprint) = 0;
  // Whether the user has marked such a tool as one that runs commands. The mark outlasts any definition.
  virtual bool runs_commands(std::string_view tool) = 0;
  virtual void set_runs_commands(std::string_view tool, bool runs) = 0;
  Kind kind_of(std::string_view tool, Kind own) {
    return own == Kind::tool && runs_commands(tool) ? Kind::command : own;
  }

  // None, always or always_denied. Remembering none forgets.
  virtual Grant grant(CallerId caller, const Subject& subject) = 0;
  virtual void remember(CallerId caller, const Subject& subject, Grant grant) = 0;
  virtual std::vector<Remembered> remembered() = 0;

  // None once the caller's token is revoked.
  virtual std::optional<Standing> standing(CallerId caller) = 0;
  // Everyone who has a token, `local` first.
  virtual std::vector<Standing> callers() = 0;
  virtual void set_stopped(CallerId caller, bool stopped) = 0;
  virtual void set_trusted(CallerId caller, bool trusted) = 0;
};

}  // namespace deskgate::gate
