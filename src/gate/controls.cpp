#include "gate/controls.h"

#include <algorithm>

#include "base/finally.h"
#include "base/text.h"

namespace deskgate::gate {
namespace {

// What the audit log has as the tool of a change to deskgate itself. No real tool has a space in its name.
constexpr std::string_view kManagement = "manage deskgate";

std::string brief(std::string_view text) {
  return visible(shorten(text, 120));
}

}  // namespace

Controls::Controls(const Parts& parts) : parts_(parts) {
  for (Signal* source : {&parts.gate.activity().changes(), &parts.approvals.changes(),
                         &parts.sessions.changes(), &parts.toolbox.changes()}) {
    sources_.push_back(source->listen([this] { changes_.notify(); }));
  }
}

Overview Controls::overview() const {
  const Time now = parts_.clock.now();
  const std::vector<Activity::Task> tasks = parts_.gate.activity().tasks(now);
  Overview overview{.settings = settings(), .recent = parts_.gate.activity().recent()};
  for (const auto& session : parts_.sessions.all()) {
    if (session->ended()) continue;
    const Session::Peer peer = session->peer();
    Overview::Live live{session->id(), session->caller().name, brief(peer.process), brief(peer.client)};
    for (const Activity::Task& task : tasks) {
      if (task.session != live.id) continue;
      overview.state = State::active;
      if (!task.app.empty()) live.app = brief(task.app);
      if (task.until) {
        overview.stale_in = std::min(overview.stale_in.value_or(Duration::max()), *task.until - now);
      } else {
        live.doing = brief(task.title);
      }
    }
    overview.sessions.push_back(std::move(live));
  }
  if (!parts_.approvals.clear()) overview.state = State::waiting;
  if (overview.settings.paused || !overview.settings.enabled) overview.state = State::paused;
  return overview;
}

std::vector<api::Spec> Controls::tools() const {
  std::vector<api::Spec> specs = parts_.toolbox.specs();
  for (api::Spec& spec : specs) spec.kind = parts_.rulebook.kind_of(spec.name, spec.kind);
  return specs;
}

bool Controls::loosens(const Change& change) const {
  return weigh(change).loosens;
}

Notice Controls::describe(const Change& change) const {
  return weigh(change).notice;
}

void Controls::apply(const Change& change, Proof proof) {
  if (!make(change, proof == Proof::person)) {
    fail(Code::denied, "Only a click or a key press of your own can loosen the rules.");
  }
}

api::Reply Controls::request(const Change& change, Call from) {
  try {
    const Notice notice = describe(change);
    if (make(change, false)) return api::Result::of({{"done", notice.title}});
    // A session of its own, which neither Stop nor Pause all reaches.
    from.session =
        std::make_shared<Session>(parts_.rulebook.standing(Caller::kLocal)->caller, parts_.clock.now());
    from.tool = kManagement;
    return parts_.gate.seek_consent(from, notice, [&] {
      if (describe(change) != notice) fail(Code::stale, "The rules changed while the card was open.");
      make(change, true);
    });
  } catch (const Failure& failure) {
    return failure;
  }
}

void Controls::stop(std::string_view session) {
  for (const auto& live : parts_.sessions.all()) {
    if (live->id() != session) continue;
    {
      // The mark comes first, so that reconnecting finds it. The session ends even if it cannot be saved.
      const Finally end([&] { live->stop(); });
      parts_.rulebook.set_stopped(live->caller().id, true);
    }
    parts_.approvals.reconsider();
    note(fmt::format("Stop a session of {}", live->caller().name));
    return;
  }
  fail(Code::not_found, "That session has already ended.");
}

void Controls::drop_session_grants() {
  for (const auto& session : parts_.sessions.all()) session->drop_grants();
  enforce();
}

std::string Controls::issue_token(const std::string& name) {
  std::string token = parts_.tokens.issue(name);
  enforce();
  note(fmt::format("Issue a token to {}", name));
  return token;
}

void Controls::revoke_token(std::string_view name) {
  if (!parts_.tokens.revoke(name)) fail(Code::not_found, "There is no caller `{}`.", shorten(name, 100));
  enforce();
  note(fmt::format("Revoke the token of {}", name));
}

void Controls::add_key(const SavedKey& key, std::string_view value) {
  const Finally tell([&] { parts_.gate.reconsider(), changes_.notify(); });
  parts_.keys.add(key, value);
  note(fmt::format("Add the key {}", key.name));
}

void Controls::remove_key(std::string_view name) {
  const Finally tell([&] { parts_.gate.reconsider(), changes_.notify(); });
  parts_.keys.remove(name);
  note(fmt::format("Remove the key {}", name));
}

Review Controls::weigh(const Change& change) const {
  return review(change, parts_.rulebook, parts_.keys, parts_.toolbox);
}

bool Controls::make(const Change& change, bool may_loosen) {
  const std::scoped_lock lock(changing_);
  const Review reviewed = weigh(change);
  if (reviewed.loosens && !may_loosen) return false;
  reviewed.make();
  enforce();
  note(reviewed.notice.title);
  return true;
}

// Brings the calls in flight into line with the rules.
void Controls::enforce() {
  const std::optional<Failure> refusal = refusal_by(settings());
  for (const auto& session : parts_.sessions.all()) {
    if (!parts_.rulebook.standing(session->caller().id)) session->end(revoked());
    if (refusal) session->interrupt(*refusal);
  }
  parts_.gate.reconsider();
}

// A log that cannot be written stops agents. It must not keep the user from stopping them.
void Controls::note(const std::string& what) {
  std::string_view outcome = "ok";
  try {
    parts_.log.write({{"caller", "The user"},
                      {"session", ""},
                      {"tool", kManagement},
                      {"target", what},
                      {"decision", name_of(Decision::allow)},
                      {"rule", "The user decides the rules"},
                      {"outcome", outcome}});
  } catch (const Failure&) {
    outcome = "ok, but not in the audit log";
  }
  parts_.gate.activity().add({.time = date_now(),
                              .caller = "The user",
                              .tool = std::string(kManagement),
                              .target = visible(what),
                              .decision = std::string(name_of(Decision::allow)),
                              .outcome = std::string(outcome)});
}

}  // namespace deskgate::gate
