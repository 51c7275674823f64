// The one path that every call takes: admit, parse, plan, decide, ask, recheck, log, run.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "api/reply.h"
#include "gate/activity.h"
#include "gate/approvals.h"
#include "gate/client_prompt.h"
#include "gate/ports.h"
#include "gate/refusals.h"
#include "gate/rulebook.h"
#include "gate/toolbox.h"

namespace deskgate::gate {

struct Call {
  std::string tool;
  json::value arguments;
  std::shared_ptr<Session> session;
  // For the card only: the process that the daemon observed, and the client's own name for itself.
  std::string process;
  std::string client;
  // The client cancelled or went away.
  std::stop_token cancel;
  Progress progress;
  // Set if the client says that it can ask its user. The gate decides whether that counts.
  ClientPrompt prompt;
};

// How long a card waits, counted from the call's arrival.
struct Patience {
  Duration approval = 120s;
  Duration action = 300s;
};

class Gate {
 public:
  Gate(const Clock& clock, const Toolbox& toolbox, Approvals& approvals, Rulebook& rulebook, AuditLog& log,
       Patience patience)
      : clock_(clock),
        toolbox_(toolbox),
        approvals_(approvals),
        rulebook_(rulebook),
        log_(log),
        patience_(patience),
        refusals_(clock, log) {}

  // Blocks for as long as the user and the tool take. Every call gets one reply and its audit record.
  api::Reply call(const Call& call);

  // The same path for a change to deskgate itself, which `accepted` makes. No client can list or call it,
  // and it asks even while agents are paused.
  api::Reply seek_consent(const Call& call, const Notice& notice, const std::function<void()>& accepted);

  // The rules changed. Waiting calls are decided anew, and running ones end if they would now need more.
  void reconsider();

  Activity& activity() { return activity_; }
  Refusals& refusals() { return refusals_; }

 private:
  struct Passage;

  api::Reply conduct(const Call& call, const std::function<const Tool&()>& admit);
  api::Result pass(Passage& passage, const std::function<const Tool&()>& admit);
  Verdict authorize(Passage& passage, const Plan& plan);
  api::Result run(Passage& passage, const Tool& tool, const Plan& plan, const Verdict& cleared);
  Standing standing_of(const Passage& passage) const;
  Facts facts_of(const Passage& passage, const Plan& plan) const;
  std::optional<Answer> ask(Passage& passage, const Plan& plan, const Verdict& verdict);
  void remember(const Passage& passage, const Plan& plan, Answer answer);
  void record(const Passage& passage, std::string_view outcome);

  const Clock& clock_;
  const Toolbox& toolbox_;
  Approvals& approvals_;
  Rulebook& rulebook_;
  AuditLog& log_;
  const Patience patience_;
  Refusals refusals_;
  Activity activity_;
  Signal rules_changed_;
};

}  // namespace deskgate::gate
