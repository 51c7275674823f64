#include <gmock/gmock.h>

#include "fakes/probes.h"

namespace deskgate::gate {
namespace {

using namespace change;
using fakes::failure_of;
using fakes::outcome_of;
using fakes::text_of;
using testing::HasSubstr;
using testing::StartsWith;

struct Managing : testing::Test, fakes::Probes {
  const Caller agent = caller("agent");
  const SavedKey github{"github", "https://API.github.com/", "Authorization: Bearer {key}", "GH_TOKEN"};
};

TEST_F(Managing, WhatTightensIsFreeAndUndoingItNeedsTheUser) {
  controls.add_key(github, "s3cret-value");
  change(TrustToAsk{agent.id});
  const std::vector<std::tuple<Change, Change, std::string>> cases{
      {Pause{true}, Pause{false}, "Resume all agents"},
      {Enable{false}, Enable{true}, "Let agents use this computer"},
      {Files{false}, Files{true}, "Turn Files on"},
      {SetLevel{Level::strict}, SetLevel{Level::standard}, "Set the security level to standard"},
      {SetRule{"read", Rule::ask}, SetRule{"read"}, "Forget the rule for read"},
      {SetRule{"key", Rule::ask}, SetRule{"key", Rule::allow}, "Set the rule for key to allow"},
      {SetRule{"app"}, SetRule{"app", Rule::allow}, "Set the rule for app to allow"},
      {SetRule{"action", Rule::deny}, SetRule{"action", Rule::password},
       "Set the rule for action to password"},
      {SetRule{"tool", Rule::deny, agent.id}, SetRule{"tool", Rule::ask}, "Set the rule for tool to ask"},
      {SetRule{"tool", Rule::deny, agent.id}, SetRule{"tool", {}, agent.id}, "Forget the rule for tool"},
      {TrustToAsk{agent.id, false}, TrustToAsk{agent.id, true}, "Trust agent to ask"},
      {GiveFiles{agent.id, false}, GiveFiles{agent.id, true}, "Give Files to agent"},
      {SetKey{"github", Rule::password}, SetKey{"github", Rule::ask}, "Set the key github to ask"}};
  for (const auto& entry : cases) {
    const Change& loosen = std::get<1>(entry);
    SCOPED_TRACE(std::get<2>(entry));
    user.answers(Answer::decline);
    EXPECT_EQ(outcome_of(controls.request(std::get<0>(entry))), "ok");
    EXPECT_THAT(failure_of([&] { controls.apply(loosen, Proof::none); }), StartsWith("denied"));
    EXPECT_EQ(outcome_of(controls.request(loosen)), "denied");
    EXPECT_TRUE(controls.loosens(loosen));
    EXPECT_EQ(user.cards().back().notice.title, std::get<2>(entry));

    user.answers(Answer::accept);
    EXPECT_EQ(text_of(controls.request(loosen)), to_text({{"done", std::get<2>(entry)}}));
    EXPECT_FALSE(controls.loosens(loosen));
  }
  EXPECT_EQ(controls.settings(), Settings());
  EXPECT_EQ(password.asked, 0) << "A machine with no polkit must be able to leave the strict level";
}

TEST_F(Managing, RefusesAChangeThatCannotBeMade) {
  controls.add_key(github, "s3cret-value");
  const std::vector<std::pair<Change, std::string>> cases{
      {SetRule{"nothing", Rule::ask}, "not_found"},
      {SetRule{"action", Rule::allow}, "invalid_params"},
      {SetRule{"command", Rule::allow}, "invalid_params"},
      {SetRule{"read", Rule::ask, 99}, "not_found"},
      {Forget{agent.id, "app:editor"}, "not_found"},
      {TrustToAsk{Caller::kLocal}, "invalid_params"},
      {GiveFiles{Caller::kUnidentified}, "invalid_params"},
      {SetKey{"other", Rule::ask}, "not_found"},
      {SetKey{"github", Rule::deny}, "invalid_params"}};
  for (const auto& [wrong, code] : cases) EXPECT_EQ(outcome_of(controls.request(wrong)), code);
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Managing, AnAcceptHoldsOnlyForWhatTheCardShowed) {
  change(SetRule{"read", Rule::ask});
  user.follows([&](const Card&) { return change(SetRule{"read", Rule::deny}), Answer::accept; });
  EXPECT_EQ(outcome_of(controls.request(SetRule{"read", Rule::allow})), "stale");
  EXPECT_EQ(controls.rules().at(0).rule, Rule::deny);
}

TEST_F(Managing, ForgettingADenyLoosens) {
  user.answers(Answer::always);
  call("app");
  user.answers(Answer::always_deny);
  call("command");
  EXPECT_EQ(controls.remembered().size(), 2);
  EXPECT_FALSE(controls.loosens(Forget{Caller::kLocal, "app:editor"}));
  EXPECT_TRUE(controls.loosens(Forget{Caller::kLocal, "tool:command"}));
}

TEST_F(Managing, TighteningEndsWaitingAndRunningCalls) {
  const std::vector<std::tuple<Change, Change, std::string>> cases{
      {Pause{true}, Pause{false}, "paused"},
      {Enable{false}, Enable{true}, "disabled"},
      {SetRule{"app", Rule::deny}, SetRule{"app"}, "denied"}};
  user.answers(Answer::always);
  call("app");
  for (const auto& [tighten, loosen, code] : cases) {
    auto running = start_running({.tool = "app"});
    auto waiting = start_waiting({.tool = "app", .arguments = {{"target", "other"}}});
    change(tighten);
    EXPECT_EQ(outcome_of(running.get()), code);
    EXPECT_EQ(outcome_of(waiting.get()), code);
    EXPECT_EQ(outcome_of(call("app")), code);
    change(loosen);
  }
  auto running = start_running({.tool = "app"});
  change(SetRule{"read", Rule::deny});
  EXPECT_EQ(controls.overview().sessions.at(0).doing, "Probe") << "Another tool's rule leaves it alone";
  change(Forget{Caller::kLocal, "app:editor"});
  EXPECT_EQ(outcome_of(running.get()), "denied");
}

TEST_F(Managing, AWaitingCardFollowsTheRules) {
  auto reply = start_waiting({.tool = "tool"});
  change(SetRule{"tool", Rule::password});
  user.wait_for_card([](const Card& card) { return card.verdict.password; });
  change(SetRule{"tool", Rule::allow});
  EXPECT_EQ(outcome_of(reply.get()), "ok");
}

TEST_F(Managing, AnAnswerGivenUnderLooserRulesDoesNotCount) {
  user.follows(
      [&](const Card&) { return state.rules.set_rule({}, "action", Rule::password), Answer::allow_once; });
  EXPECT_EQ(outcome_of(call("action")), "ok");
  EXPECT_EQ(password.asked, 1);
}

TEST_F(Managing, ReconnectingDoesNotEscapeStop) {
  auto running = start_running({.tool = "read"});
  controls.stop(session->id());
  work = nullptr;
  EXPECT_EQ(outcome_of(running.get()), "stopped");
  EXPECT_EQ(outcome_of(call("read")), "stopped");
  EXPECT_TRUE(session->stopped().stop_requested());
  EXPECT_TRUE(controls.overview().sessions.empty());
  EXPECT_THAT(failure_of([&] { controls.stop("other"); }), StartsWith("not_found"));

  const auto again = sessions.open(session->caller());
  user.answers(Answer::accept);
  controls.request(SetRule{"app", Rule::allow});
  user.answers(Answer::deny);
  EXPECT_EQ(outcome_of(call("read", "{}", again)), "denied") << "An Accept is not an allow";
  user.answers(Answer::allow_once);
  call("read", "{}", again);
  call("read", "{}", again);
  EXPECT_EQ(logged(), "allow ok");
}

TEST_F(Managing, LockingTheScreenEndsSessionGrants) {
  user.answers(Answer::session);
  auto running = start_running({.tool = "app"});
  controls.drop_session_grants();
  EXPECT_EQ(outcome_of(running.get()), "denied");
  user.answers(Answer::deny);
  EXPECT_EQ(outcome_of(call("app")), "denied");
}

TEST_F(Managing, RevokingOrReplacingATokenEndsItsCalls) {
  auto first = start_running({.tool = "read", .session = sessions.open(agent)});
  const Caller successor = caller("agent");
  EXPECT_EQ(outcome_of(first.get()), "unauthorized");
  EXPECT_EQ(outcome_of(call("read", "{}", sessions.open(agent))), "unauthorized");

  auto second = start_waiting({.tool = "action", .session = sessions.open(successor)});
  controls.revoke_token("agent");
  EXPECT_EQ(outcome_of(second.get()), "unauthorized");
  EXPECT_EQ(controls.callers().size(), 1);
  EXPECT_THAT(failure_of([&] { controls.revoke_token("agent"); }), StartsWith("not_found"));
  EXPECT_THAT(failure_of([&] { controls.issue_token("two words"); }), StartsWith("invalid_params"));
}

TEST_F(Managing, PausingWorksWithNoAuditLog) {
  log.room = 0;
  EXPECT_EQ(outcome_of(controls.request(Pause{})), "ok");
  EXPECT_EQ(controls.overview().state, State::paused);
  EXPECT_EQ(controls.overview().recent.front().outcome, "ok, but not in the audit log");
}

TEST_F(Managing, TheOverviewFollowsACall) {
  std::atomic<int> changes = 0;
  const auto listening = controls.changes().listen([&] { ++changes; });
  const auto seen = [&] {
    const Overview now = controls.overview();
    const Overview::Live& live = now.sessions.at(0);
    return fmt::format("{} {} {}|{}|{}|{}", name_of(now.state), live.caller, live.process, live.client,
                       live.doing, live.app);
  };
  EXPECT_EQ(seen(), "idle local |||");
  std::stop_source cancel;
  work = [](const Permit& permit, auto&) { permit.sleep(20s); };
  auto reply =
      start_waiting({.tool = "app", .process = "node", .client = "a\n", .cancel = cancel.get_token()});
  EXPECT_EQ(seen(), "waiting local node|a⟨\\n⟩||");
  click(Answer::allow_once);
  ASSERT_TRUE(fakes::eventually([&] { return runs == 1; }));
  EXPECT_EQ(seen(), "active local node|a⟨\\n⟩|Probe|editor");
  cancel.request_stop();
  reply.get();
  EXPECT_EQ(seen(), "active local node|a⟨\\n⟩||editor");
  clock.advance(controls.overview().stale_in.value());
  EXPECT_EQ(seen(), "idle local node|a⟨\\n⟩||");
  EXPECT_EQ(changes, 4);
  EXPECT_EQ(controls.overview().recent.front().outcome, "stopped");

  for (std::size_t more = 0; more < Activity::kMostRecent; ++more) call("nothing");
  EXPECT_EQ(controls.overview().recent.size(), Activity::kMostRecent);
  EXPECT_EQ(controls.tools().size(), 6);
}

TEST_F(Managing, AHistoryEntryStaysIfItCannotBeConcluded) {
  const std::int64_t id = state.history.add({.title = "Ran"});
  EXPECT_TRUE(try_to_conclude(state.history, id, "Well"));
  state.database.run("PRAGMA query_only = ON");
  EXPECT_FALSE(try_to_conclude(state.history, id, "Badly"));
  EXPECT_EQ(controls.history({}, 10).at(0).outcome, "Well");
}

TEST_F(Managing, AKeysValueStaysWithTheOriginThatItWasSavedFor) {
  controls.add_key(github, " first-value\r\n");
  change(SetKey{"github", Rule::allow});
  const SavedKey first = keys.find("github");
  EXPECT_EQ(first.origin, "https://api.github.com");
  EXPECT_EQ(keys.value_of(first, {}), "first-value");
  EXPECT_EQ(keys.setting_of(first), Rule::allow);

  controls.add_key({"github", "http://localhost:1", "X-Key: {key}", "", Rule::allow, first.secret_id},
                   "second-value");
  EXPECT_EQ(keys.setting_of(first), Rule::deny);
  EXPECT_EQ(controls.keys().at(0).setting, Rule::ask);
  EXPECT_EQ(vault.values,
            (std::map<std::string, std::string>{{controls.keys().at(0).secret_id, "second-value"}}));
  controls.remove_key("github");
  EXPECT_TRUE(vault.values.empty());

  controls.add_key(github, "third-value");
  vault.locked = true;
  EXPECT_THAT(failure_of([&] { controls.remove_key("github"); }), HasSubstr("still in the keyring"));
  EXPECT_TRUE(controls.keys().empty());
}

TEST_F(Managing, RefusesAKeyThatCouldNotBeUsedSafely) {
  const std::vector<std::pair<std::string SavedKey::*, const char*>> cases{
      {&SavedKey::name, "a b"},
      {&SavedKey::origin, "http://example.com"},
      {&SavedKey::origin, "https://a/v1"},
      {&SavedKey::header, "Bearer {key}"},
      {&SavedKey::header, "X-Key: key"},
      {&SavedKey::header, "X-Key: {key}\r\nHost: b"},
      {&SavedKey::env, "A=B"},
      {&SavedKey::env, "1A"}};
  for (const auto& [member, wrong] : cases) {
    SavedKey key = github;
    key.*member = wrong;
    EXPECT_THAT(failure_of([&] { controls.add_key(key, "s3cret-value"); }), StartsWith("invalid_params"))
        << wrong;
  }
  for (const std::string& value :
       {std::string("short"), std::string("two\nlines"), std::string(20'000, 'x')}) {
    EXPECT_THAT(failure_of([&] { controls.add_key(github, value); }), HasSubstr("must be one line"));
  }
  EXPECT_TRUE(vault.values.empty());
}

TEST_F(Managing, AFloodOfRefusalsIsCountedNotWritten) {
  const std::size_t before = log.lines().size();
  const auto counted = [&] { return log.lines().back().at("details").at("requests"); };
  const Refusals::Refusal stranger{"", "a door", {Code::unauthorized, "No token."}};
  {
    Refusals refusals(clock, log);
    for (int count = 0; count < Refusals::kBurst + 1000; ++count) refusals.note(stranger);
    EXPECT_EQ(log.lines().size() - before, Refusals::kBurst);
    refusals.note({"", "another door", stranger.why});
    EXPECT_EQ(counted(), 1);
    clock.advance(Refusals::kInterval);
    refusals.note(stranger);
    EXPECT_EQ(counted(), 1001);
    clock.advance(Refusals::kInterval);
    log.room = 0;
    refusals.note(stranger), refusals.note(stranger);
    log.room = 1;
  }
  EXPECT_EQ(counted(), 2);
}

TEST_F(Managing, AConfigTightensAtOnceAndLoosensOnAccept) {
  state.reach.save({.deny_apps = {"bank"}, .folders = {"~/a", "~/b"}, .servers = {"old"}});
  const Reach wanted{
      .deny_apps = {"mail"}, .folders = {"~/a", "~/c"}, .servers = {R"(new {"url":"http://a"})"}};
  const Reach tighter{.deny_apps = {"bank", "mail"}, .folders = {"~/a"}};
  AcceptedConfig config(wanted, state.reach);
  EXPECT_EQ(outcome_of(config.seek_consent(gate, {.session = session})), "denied");
  EXPECT_EQ(config.in_force(), tighter);
  EXPECT_EQ(state.reach.load(), tighter);
  std::string listed;
  const Card card = user.cards().at(0);
  for (const auto& detail : card.notice.details) listed += detail.text + ". ";
  EXPECT_EQ(listed, "No longer deny bank. Add the folder ~/c. Connect to the server new: http://a. ");

  Reach told;
  const auto listening = config.changes().listen([&] { told = config.in_force(); });
  config.accept_folders();
  EXPECT_EQ(told, (Reach{.deny_apps = tighter.deny_apps, .folders = config.wanted().folders}));

  user.answers(Answer::accept);
  EXPECT_TRUE(config.needs_consent());
  config.seek_consent(gate, {.session = session});
  EXPECT_EQ(config.in_force(), wanted);
  EXPECT_FALSE(AcceptedConfig(wanted, state.reach).needs_consent());
}

}  // namespace
}  // namespace deskgate::gate
