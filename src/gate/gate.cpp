#include "gate/gate.h"

#include <algorithm>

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

constexpr std::size_t kMostLoggedCharacters = 500;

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
  // A server may withdraw the tool while the call lasts.
  std::shared_ptr<const Tool> tool;
  return conduct(call, [&]() -> const Tool& {
    if (const std::optional<Failure> refusal = refusal_by(rulebook_.settings())) throw Failure(*refusal);
    return *(tool = toolbox_.find(call.tool));
  });
}

api::Reply Gate::seek_consent(const Call& call, const Notice& notice, const std::function<void()>& accepted) {
  const auto plan = [&](const json::value& /*arguments*/, Inquiry& inquiry) {
    inquiry.target = notice.title;
    return Plan{.notice = notice, .run = [&](Permit /*permit*/) {
                  accepted();
                  return api::Result::of({{"done", notice.title}});
                }};
  };
  const Tool tool{.spec = {.name = call.tool, .kind = Kind::consent}, .plan = plan};
  return conduct(call, [&]() -> const Tool& { return tool; });
}

void Gate::reconsider() {
  approvals_.reconsider();
  rules_changed_.notify();
}

api::Reply Gate::conduct(const Call& call, const std::function<const Tool&()>& admit) {
  Passage passage{.call = call, .session = *call.session, .arrival = clock_.now()};
  passage.session.set_peer({.process = call.process, .client = call.client});
  api::Reply reply;
  try {
    reply = pass(passage, admit);
  } catch (const Failure& failure) {
    reply = with_effect_in_words(failure);
  } catch (const std::exception& error) {
    reply = with_effect_in_words({Code::failed, fmt::format("deskgate failed: {}.", error.what()),
                                  passage.started ? Effect::unknown : Effect::none});
  }

  const auto outcome = [&] {
    const auto* failure = std::get_if<Failure>(&reply);
    return failure != nullptr ? name_of(failure->code()) : "ok";
  };
  try {
    record(passage, outcome());
  } catch (const Failure& unlogged) {
    // What was read is withheld. What was changed is in the log already, and must be reported.
    if (outcome() == "ok" && !passage.started) reply = with_effect_in_words(unlogged);
  }
  activity_.add({.time = date_now(),
                 .caller = passage.session.caller().name,
                 .tool = visible(shorten(call.tool, kMostLoggedCharacters)),
                 .target = visible(passage.target),
                 .decision = std::string(passage.decision),
                 .outcome = std::string(outcome())});
  return reply;
}

api::Result Gate::pass(Passage& passage, const std::function<const Tool&()>& admit) {
  const Call& call = passage.call;
  Interrupt& interrupt = *passage.interrupt;
  // Entering comes first: a Pause that `admit` does not yet see will then interrupt this call.
  passage.session.enter(passage.interrupt, passage.arrival);
  const Finally leave([&] { passage.session.leave(passage.interrupt, clock_.now()); });
  const std::stop_callback on_cancel(call.cancel, [&] {
    interrupt.raise({Code::stopped, "The call was cancelled."});
  });
  const Tool& tool = admit();

  Inquiry inquiry{.session = passage.session, .stop = interrupt.token()};
  Plan plan = [&] {
    const Finally name_target([&] { passage.target = shorten(inquiry.target, kMostLoggedCharacters); });
    return tool.plan(call.arguments, inquiry);
  }();
  plan.kind = plan.kind.value_or(tool.spec.kind);
  plan.subject = plan.subject.value_or(Subject{.id = "tool:" + tool.spec.name, .name = tool.spec.name});
  if (plan.notice.title.empty()) plan.notice.title = tool.spec.title;
  passage.details = plan.audit;

  return run(passage, tool, plan, authorize(passage, plan));
}

// Returns only if the plan may run, with the verdict that the user's answer satisfies. When the rules change
// under a waiting card, it decides anew.
Verdict Gate::authorize(Passage& passage, const Plan& plan) {
  for (bool waited = false;; waited = true) {
    passage.interrupt->check();
    Verdict verdict = decide(facts_of(passage, plan));
    passage.decision = name_of(verdict.decision);
    passage.rule = verdict.rule;
    if (verdict.decision == Decision::refuse) {
      fail(Code::denied, "{}. Do not try it another way.", verdict.rule);
    }
    if (verdict.decision == Decision::allow && !waited) return verdict;

    if (verdict.decision == Decision::ask) {
      const std::optional<Answer> answer = ask(passage, plan, verdict);
      if (!answer) continue;
      passage.decision = name_of(*answer);
      remember(passage, plan, *answer);
      if (!allows(*answer)) fail(Code::denied, "The user said no. Do not ask again unless they tell you to.");
      Verdict now = decide(facts_of(passage, plan));
      if (is_tighter(now, verdict)) continue;
      verdict = std::move(now);
    }
    if (plan.recheck) plan.recheck();
    return verdict;
  }
}

api::Result Gate::run(Passage& passage, const Tool& tool, const Plan& plan, const Verdict& cleared) {
  Interrupt& interrupt = *passage.interrupt;
  const auto review = [&] {
    try {
      const Verdict verdict = decide(facts_of(passage, plan));
      if (is_tighter(verdict, cleared)) fail(Code::denied, "The user withdrew the permission for this call.");
    } catch (const Failure& failure) {
      interrupt.raise(failure);
    }
  };
  const Signal::Subscription watching = rules_changed_.listen(review);
  review();
  interrupt.check();

  if (!tool.spec.read_only) {
    record(passage, "started");
    passage.started = true;
  }
  const auto task = activity_.begin({.session = passage.session.id(),
                                     .title = plan.notice.title,
                                     .app = plan.kind == Kind::app ? plan.subject->name : ""});
  const Finally finish([&] { activity_.finish(task, clock_.now()); });
  return plan.run(Permit(passage.session, interrupt, approvals_, passage.call.progress));
}

Standing Gate::standing_of(const Passage& passage) const {
  std::optional<Standing> standing = rulebook_.standing(passage.session.caller().id);
  if (!standing) throw revoked();
  return std::move(*standing);
}

Facts Gate::facts_of(const Passage& passage, const Plan& plan) const {
  const Standing standing = standing_of(passage);
  const CallerId caller = standing.caller.id;
  Grant grant = rulebook_.grant(caller, *plan.subject);
  if (grant != Grant::always_denied && passage.session.granted(*plan.subject, clock_.now())) {
    grant = Grant::session;
  }
  std::optional<Rule> rule = rulebook_.rule(caller, passage.call.tool);
  for (const std::string& tool : plan.also_tools) {
    if (const auto other = rulebook_.rule(caller, tool); other > Rule::allow) rule = std::max(rule, other);
  }
  return {.kind = rulebook_.kind_of(passage.call.tool, *plan.kind),
          .level = rulebook_.settings().level,
          .rule = rule,
          .key_setting = plan.key_setting ? plan.key_setting() : Rule::ask,
          .grant = grant,
          .identified = standing.caller.identified(),
          .was_stopped = standing.was_stopped && plan.kind != Kind::consent};
}

std::optional<Answer> Gate::ask(Passage& passage, const Plan& plan, const Verdict& verdict) {
  const Call& call = passage.call;
  const std::stop_token stop = passage.interrupt->token();
  const Duration patience = plan.kind == Kind::action ? patience_.action : patience_.approval;
  Request request{.session = passage.session.id(),
                  .shared = plan.kind == Kind::app ? plan.subject : std::nullopt,
                  .card = {.caller = passage.session.caller().name,
                           .process = call.process,
                           .client = call.client,
                           .notice = plan.notice,
                           .verdict = verdict,
                           .deadline = passage.arrival + patience}};

  const auto client_asks = [&] {
    return call.prompt && standing_of(passage).trusted_to_ask && client_may_ask(facts_of(passage, plan));
  };
  if (client_asks()) {
    const json::array which{request.session, call.tool, call.arguments, plan.subject->id,
                            plan.subject->origin};
    const auto answer = ask_client(call.prompt, request.card, to_text(which), clock_.now(), stop);
    passage.interrupt->check();
    if (answer == Answer::deny || (answer && client_asks())) {
      passage.rule = "The caller is trusted to ask";
      return answer;
    }
  }
  return approvals_.ask(std::move(request), stop, [&] {
    if (call.progress) call.progress("Waiting for the user to answer the approval card", {});
    return decide(facts_of(passage, plan)) == verdict;
  });
}

void Gate::remember(const Passage& passage, const Plan& plan, Answer answer) {
  const Standing standing = standing_of(passage);
  const CallerId caller = standing.caller.id;
  if (standing.was_stopped && allows(answer) && answer != Answer::accept) {
    // A Stop that came after the answer stands.
    passage.interrupt->check();
    rulebook_.set_stopped(caller, false);
  }
  if (answer == Answer::session) passage.session.grant(*plan.subject, clock_.now());
  if (answer == Answer::always) rulebook_.remember(caller, *plan.subject, Grant::always);
  if (answer == Answer::always_deny) rulebook_.remember(caller, *plan.subject, Grant::always_denied);
  answer == Answer::always_deny ? reconsider() : approvals_.reconsider();
}

void Gate::record(const Passage& passage, std::string_view outcome) {
  // Enough of the session's id to tell sessions apart, and too little to join one.
  json::object line{{"caller", passage.session.caller().name},
                    {"session", passage.session.id().substr(0, 8)},
                    {"tool", shorten(passage.call.tool, kMostLoggedCharacters)},
                    {"target", passage.target},
                    {"decision", passage.decision},
                    {"rule", passage.rule},
                    {"outcome", outcome}};
  if (!passage.details.empty()) line["details"] = passage.details;
  log_.write(std::move(line));
}

}  // namespace deskgate::gate
