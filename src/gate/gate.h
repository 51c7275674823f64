// The one path that every call takes: admit, parse, plan, decide, ask, recheck, log, run.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "api/reply.h"
#include "gate/approvals.h"
#include "gate/ports.h"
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
        patience_(patience) {}

  // Blocks for as long as the user and the tool take. Every call gets one reply and its audit record.
  api::Reply call(const Call& call);

 private:
  struct Passage;

  api::Result pass(Passage& passage);
  void admit() const;
  void authorize(Passage& passage, const Plan& plan);
  Verdict judge(const Passage& passage, const Plan& plan) const;
  std::optional<Answer> ask(const Passage& passage, const Plan& plan, const Verdict& verdict);
  void remember(Session& session, const Subject& subject, Answer answer);
  void record(const Passage& passage, std::string_view outcome);

  const Clock& clock_;
  const Toolbox& toolbox_;
  Approvals& approvals_;
  Rulebook& rulebook_;
  AuditLog& log_;
  const Patience patience_;
};

}  // namespace deskgate::gate
