#include "gate/gate.h"

#include "base/finally.h"
#include "base/text.h"

namespace deskgate::gate {

// One call on its way through, and what the log will say of it.
struct Gate::Passage {
  const Call& call;
  Session& session;
  Time arrival;
  std::shared_ptr<Interrupt> interrupt = std::make_shared<Interrupt>();

  std::string target;
  std::string_view decision = name_of(Decision::refuse);
  std::string_view rule = "The request failed its checks";
  json::object details;
  // A change is under way, so a failure may have had an effect.
  bool started = false;
};

namespace {

// An agent that is not told what happened would do it again.
Failure with_effect_in_words(const Failure& failure) {
  constexpr std::array kWords{"Nothing was done.", "Part of it was done: look before you repeat it.",
                              "It may or may not have happened: look before you repeat it."};
  return {failure.code(),
          fmt::format("{} {}", failure.what(), kWords.at(static_cast<std::size_t>(failure.effect()))),
          failure.effect()};
}

}  // namespace

api::Reply Gate::call(const Call& call) {
  Passage passage{.call = call, .session = *call.session, .arrival = clock_.now()};
  api::Reply reply;
  try {
    reply = pass(passage);
  } catch (const Failure& failure) {
    reply = with_effect_in_words(failure);
  } catch (const std::exception& error) {
    reply = with_effect_in_words({Code::failed, fmt::format("deskgate failed: {}.", error.what()),
                                  passage.started ? Effect::unknown : Effect::none});
  }

  const auto* failure = std::get_if<Failure>(&reply);
  try {
    record(passage, failure != nullptr ? name_of(failure->code()) : "ok");
  } catch (const Failure& unlogged) {
    // What was read is withheld. What was changed is in the log already, and must be reported.
    if (failure == nullptr && !passage.started) return with_effect_in_words(unlogged);
  }
  return reply;
}

api::Result Gate::pass(Passage& passage) {
  const Call& call = passage.call;
  Interrupt& interrupt = *passage.interrupt;
  // Entering comes first: a Pause that `admit` does not yet see will then interrupt this call.
  passage.session.enter(passage.interrupt, passage.arrival);
  const Finally leave([&] { passage.session.leave(passage.interrupt, clock_.now()); });
  const std::stop_callback on_cancel(call.cancel, [&] {
    interrupt.raise({Code::stopped, "The call was cancelled."});
  });
  admit();

  const Tool& tool = toolbox_.find(call.tool);
  Inquiry inquiry{.session = passage.session, .stop = interrupt.token()};
  Plan plan = [&] {
    const Finally name_target([&] { passage.target = std::move(inquiry.target); });
    return tool.plan(call.arguments, inquiry);
  }();
  plan.kind = plan.kind.value_or(tool.spec.kind);
  plan.subject = plan.subject.value_or(Subject{.id = "tool:" + tool.spec.name, .name = tool.spec.name});
  if (plan.notice.title.empty()) plan.notice.title = tool.spec.title;
  passage.details = plan.audit;

  authorize(passage, plan);
  interrupt.check();
  if (!tool.spec.read_only) {
    record(passage, "started");
    passage.started = true;
  }
  return plan.run(Permit(passage.session, interrupt, approvals_, call.progress));
}

void Gate::admit() const {
  const Settings settings = rulebook_.settings();
  if (!settings.enabled) fail(Code::disabled, "The user has turned off agents' use of this computer.");
  if (settings.paused) fail(Code::paused, "The user has paused all agents. Wait until they resume.");
}

// Returns only if the plan may run. When the rules change under a waiting card, it decides anew.
void Gate::authorize(Passage& passage, const Plan& plan) {
  for (bool waited = false;; waited = true) {
    passage.interrupt->check();
    const Verdict verdict = judge(passage, plan);
    passage.decision = name_of(verdict.decision);
    passage.rule = verdict.rule;
    if (verdict.decision == Decision::refuse)
      fail(Code::denied, "{}. Do not try it another way.", verdict.rule);
    if (verdict.decision == Decision::allow && !waited) return;
    if (verdict.decision == Decision::allow) break;

    const std::optional<Answer> answer = ask(passage, plan, verdict);
    if (!answer) continue;
    passage.decision = name_of(*answer);
    remember(passage.session, *plan.subject, *answer);
    if (!allows(*answer)) fail(Code::denied, "The user said no. Do not ask again unless they tell you to.");
    if (judge(passage, plan).decision != Decision::refuse) break;
  }
  if (plan.recheck) plan.recheck();
}

Verdict Gate::judge(const Passage& passage, const Plan& plan) const {
  const Caller& caller = passage.session.caller();
  Grant grant = rulebook_.grant(caller.id, *plan.subject);
  if (grant != Grant::always_denied && passage.session.granted(*plan.subject, clock_.now()))
    grant = Grant::session;
  return decide({.kind = *plan.kind,
                 .level = rulebook_.settings().level,
                 .rule = rulebook_.rule(caller.id, passage.call.tool),
                 .key_setting = plan.key_setting,
                 .grant = grant,
                 .identified = caller.identified(),
                 .was_stopped = rulebook_.was_stopped(caller.id)});
}

std::optional<Answer> Gate::ask(const Passage& passage, const Plan& plan, const Verdict& verdict) {
  const Call& call = passage.call;
  Request request{.session = passage.session.id(),
                  .shared = plan.kind == Kind::app ? plan.subject : std::nullopt,
                  .card = {.caller = passage.session.caller().name,
                           .process = call.process,
                           .client = call.client,
                           .notice = plan.notice,
                           .verdict = verdict,
                           .deadline = passage.arrival +
                                       (plan.kind == Kind::action ? patience_.action : patience_.approval)}};
  return approvals_.ask(std::move(request), passage.interrupt->token(), [&] {
    if (call.progress) call.progress("Waiting for the user to answer the approval card");
    return judge(passage, plan) == verdict;
  });
}

void Gate::remember(Session& session, const Subject& subject, Answer answer) {
  const CallerId caller = session.caller().id;
  if (allows(answer) && rulebook_.was_stopped(caller)) rulebook_.set_stopped(caller, false);
  if (answer == Answer::session) session.grant(subject, clock_.now());
  if (answer == Answer::always) rulebook_.remember(caller, subject, Grant::always);
  if (answer == Answer::always_deny) rulebook_.remember(caller, subject, Grant::always_denied);
  approvals_.reconsider();
}

void Gate::record(const Passage& passage, std::string_view outcome) {
  constexpr std::size_t kMostCharacters = 500;
  // Enough of the session's id to tell sessions apart, and too little to join one.
  json::object line{{"caller", passage.session.caller().name},
                    {"session", passage.session.id().substr(0, 8)},
                    {"tool", shorten(passage.call.tool, kMostCharacters)},
                    {"target", shorten(passage.target, kMostCharacters)},
                    {"decision", passage.decision},
                    {"rule", passage.rule},
                    {"outcome", outcome}};
  if (!passage.details.empty()) line["details"] = passage.details;
  log_.write(std::move(line));
}

}  // namespace deskgate::gate
