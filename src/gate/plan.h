// The contract between the gate and a tool: the tool plans, the gate decides, and only then the plan runs.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "api/reply.h"
#include "gate/approvals.h"
#include "gate/session.h"

namespace deskgate::gate {

// How far a call has come, for a tool that can tell.
struct Amount {
  std::optional<double> done;
  std::optional<double> total;
};

using Progress = std::function<void(std::string_view message, Amount amount)>;

// What a tool has while it plans. Planning changes nothing.
struct Inquiry {
  Session& session;
  std::stop_token stop;
  // For the audit log. Set it as soon as it is known, so that a refused call names it too.
  std::string target;
};

// Proof that the gate let this one call through.
class Permit {
 public:
  Permit(Permit&&) = default;

  Session& session() const { return session_; }
  std::stop_token stop() const { return interrupt_.token(); }
  // Throws if the call has been cancelled, stopped or paused.
  void check() const { interrupt_.check(); }
  // What `check` would throw, for a tool that must say how much it had done by then.
  std::optional<Failure> interruption() const { return interrupt_.reason(); }
  // Waits, but throws as soon as `check` would.
  void sleep(Duration duration) const;
  void progress(std::string_view message, Amount amount = {}) const;

  // Key and pointer input must wait while any card is up.
  bool card_is_up() const { return !approvals_.clear(); }
  void wait_for_cards() const;

 private:
  friend class Gate;
  Permit(Session& session, const Interrupt& interrupt, Approvals& approvals, const Progress& progress)
      : session_(session), interrupt_(interrupt), approvals_(approvals), progress_(progress) {}

  Session& session_;
  const Interrupt& interrupt_;
  Approvals& approvals_;
  const Progress& progress_;
};

// The card's text together with the resolved targets, which `recheck` and `run` capture: so what is shown
// is what runs.
struct Plan {
  // Each defaults to the tool's own: its kind, and the tool itself as what an answer is remembered for.
  std::optional<Kind> kind;
  std::optional<Subject> subject;
  // The tightest setting, as it is now, of the saved keys that the call uses.
  std::function<Rule()> key_setting;
  // Other tools whose work this call does, as a batch does. Their rules can only tighten it.
  std::vector<std::string> also_tools;
  Notice notice;
  // More for the audit log: lengths and counts, never text that was typed or read.
  json::object audit;
  // Runs after a wait for the user. Throws stale if a target is no longer what the card showed.
  std::function<void()> recheck;
  std::function<api::Result(Permit)> run;
};

}  // namespace deskgate::gate
