#include <gmock/gmock.h>

#include "fakes/probes.h"

namespace deskgate::gate {
namespace {

using fakes::eventually;
using fakes::outcome_of;
using fakes::text_of;
using testing::EndsWith;
using testing::HasSubstr;

struct Pipeline : testing::Test, fakes::Probes {
  std::string outcome(const std::string& tool, std::string_view arguments = "{}",
                      const std::shared_ptr<Session>& as = nullptr) {
    return outcome_of(call(tool, arguments, as));
  }
};

TEST_F(Pipeline, AReadIsFreeAndLoggedWithoutItsText) {
  EXPECT_EQ(text_of(call("read", R"({"text": "secret"})")), "done");
  EXPECT_TRUE(user.cards().empty());
  const json::object line{{"caller", "local"},   {"session", session->id().substr(0, 8)},
                          {"tool", "read"},      {"target", "editor"},
                          {"decision", "allow"}, {"rule", "Reads are free"},
                          {"outcome", "ok"},     {"details", {{"characters", 6}}}};
  EXPECT_THAT(log.lines(), testing::ElementsAre(line));
}

TEST_F(Pipeline, ARequestThatFailsItsChecksGetsNoCard) {
  EXPECT_EQ(outcome("nothing"), "not_found");
  EXPECT_THAT(text_of(call("action", R"({"text": 1})")), EndsWith("must be a string. Nothing was done."));
  EXPECT_EQ(logged(), "refuse invalid_params");
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Pipeline, EachAnswerLastsAsLongAsItSays) {
  // What a second call gets, in the same session and in another, if the user would now say no.
  const std::vector<std::tuple<Answer, std::string>> cases{
      {Answer::deny, "denied denied denied, 3 cards"},
      {Answer::allow_once, "ok denied denied, 3 cards"},
      {Answer::session, "ok ok denied, 2 cards"},
      {Answer::always, "ok ok ok, 1 cards"},
      {Answer::always_deny, "denied denied denied, 1 cards"}};
  for (const auto& [answer, expected] : cases) {
    const Caller agent = caller("agent");
    const auto own = sessions.open(agent);
    const std::size_t before = user.cards().size();
    user.answers(answer);
    std::string seen = outcome("app", "{}", own);
    user.answers(Answer::deny);
    seen += " " + outcome("app", "{}", own);
    seen += " " + outcome("app", "{}", sessions.open(agent));
    EXPECT_EQ(fmt::format("{}, {} cards", seen, user.cards().size() - before), expected);
  }
}

TEST_F(Pipeline, AlwaysHoldsForOneCallerAppAndPublisher) {
  user.answers(Answer::always);
  EXPECT_EQ(outcome("app"), "ok");
  user.answers(Answer::deny);
  EXPECT_EQ(outcome("app", R"({"origin": "a copy"})"), "denied");
  EXPECT_EQ(outcome("app", R"({"target": "other"})"), "denied");
  EXPECT_EQ(outcome("app", "{}", sessions.open(caller("other"))), "denied");
  EXPECT_EQ(outcome("app"), "ok");
}

TEST_F(Pipeline, ASessionsGrantEndsAfterTwelveHours) {
  user.answers(Answer::session);
  call("app");
  user.answers(Answer::deny);
  clock.advance(12h - 1s);
  EXPECT_EQ(outcome("app"), "ok");
  clock.advance(1s);
  EXPECT_EQ(outcome("app"), "denied");
}

TEST_F(Pipeline, ACardExpiresCountingFromArrival) {
  auto first = start_waiting({.tool = "action"});
  auto second = start({.tool = "command"});
  const Card card = user.wait_for_card([](const Card& shown) { return shown.more_waiting == 1; });
  EXPECT_EQ(card.deadline, clock.now() + 300s);
  clock.advance(120s);
  approvals.reconsider();
  EXPECT_EQ(outcome_of(second.get()), "expired");
  clock.advance(180s);
  approvals.answer(card.id, Answer::allow_once, Proof::person);
  EXPECT_EQ(outcome_of(first.get()), "expired");
  EXPECT_EQ(runs, 0);
}

TEST_F(Pipeline, ACancelWithdrawsTheCardAndALateClickDoesNothing) {
  std::stop_source cancel;
  std::atomic<int> reports = 0;
  auto first =
      start_waiting({.tool = "app", .cancel = cancel.get_token(), .progress = [&](auto...) { ++reports; }});
  const CardId withdrawn = user.card()->id;
  cancel.request_stop();
  EXPECT_EQ(outcome_of(first.get()), "stopped");
  EXPECT_GT(reports, 0);
  EXPECT_EQ(user.card(), std::nullopt);

  auto second = start_waiting({.tool = "action"});
  approvals.answer(withdrawn, Answer::allow_once, Proof::person);
  click(Answer::always);
  EXPECT_NE(user.card(), std::nullopt) << "An action's card has no Always";
  click(Answer::deny, Proof::none);
  EXPECT_EQ(outcome_of(second.get()), "denied");
}

TEST_F(Pipeline, RequestsForOneAppShareACardThatVoidsEarlierClicks) {
  auto first = start_waiting({.tool = "app", .arguments = {{"text", "one"}}});
  const CardId alone = user.card()->id;
  auto second = start({.tool = "app", .arguments = {{"text", "two"}}});
  const Card both = user.wait_for_card([&](const Card& card) { return card.id != alone; });
  EXPECT_EQ(both.notice.details, (std::vector<Notice::Detail>{{"one"}, {"two"}}));
  approvals.answer(alone, Answer::allow_once, Proof::person);
  EXPECT_EQ(user.card(), both);
  click(Answer::allow_once);
  EXPECT_EQ(outcome_of(first.get()) + outcome_of(second.get()), "okok");
}

TEST_F(Pipeline, TheQueueIsBounded) {
  user.answers(std::nullopt);
  std::vector<std::future<api::Reply>> waiting;
  for (int each = 0; each < 4; ++each) {
    const auto own = sessions.open(session->caller());
    for (int request = 0; request < 8; ++request)
      waiting.push_back(start({.tool = "action", .session = own}));
    user.wait_for_card([&](const Card& card) { return card.more_waiting + 1 == waiting.size(); });
    EXPECT_THAT(text_of(call("action", "{}", own)), HasSubstr("busy: 8 requests"));
  }
  EXPECT_THAT(text_of(call("action")), HasSubstr("busy: 32 requests"));

  // One caller has every place, and gives one up to another.
  waiting.push_back(start({.tool = "action", .session = sessions.open(caller("other"))}));
  const auto is_over = [](const auto& reply) { return reply.wait_for(0s) == std::future_status::ready; };
  ASSERT_TRUE(fakes::eventually([&] { return std::ranges::any_of(waiting, is_over); }));
  const auto displaced = std::ranges::find_if(waiting.begin() + 24, waiting.end() - 1, is_over);
  EXPECT_THAT(text_of(displaced->get()), HasSubstr("busy: 32 requests"));
  waiting.erase(displaced);

  approvals.present_on(nullptr);
  for (auto& reply : waiting) EXPECT_EQ(outcome_of(reply.get()), "no_display");
  EXPECT_THAT(text_of(call("action")), HasSubstr("--terminal"));
}

TEST_F(Pipeline, AnAllowThatNoPersonGaveNeedsThePassword) {
  auto reply = start_waiting({.tool = "action"});
  click(Answer::allow_once, Proof::none);
  EXPECT_EQ(user.card()->stage, Card::Stage::doubted);
  EXPECT_EQ(password.asked, 0);
  click(Answer::allow_once, Proof::password);
  EXPECT_EQ(outcome_of(reply.get()), "ok");
  EXPECT_EQ(password.asked, 1);
}

TEST_F(Pipeline, AWrongPasswordRefusesAndSaysWhy) {
  change(change::SetLevel{Level::strict});
  password.check = [](auto&) { fail(Code::denied, "Wrong password."); };
  user.answers(Answer::allow_once);
  EXPECT_EQ(text_of(call("command")), "denied: Wrong password. Nothing was done.");
  EXPECT_EQ(runs, 0);
}

TEST_F(Pipeline, DenyClosesThePasswordDialogAndALatePasswordDoesNothing) {
  change(change::SetRule{"action", Rule::password});
  password.check = [](const std::stop_token& stop) {
    EXPECT_TRUE(eventually([&] { return stop.stop_requested(); }));
  };
  auto reply = start_waiting({.tool = "action"});
  click(Answer::allow_once);
  ASSERT_TRUE(eventually([&] { return password.asked == 1; }));
  click(Answer::allow_once);
  click(Answer::deny);
  EXPECT_EQ(outcome_of(reply.get()), "denied");

  password.check = [&](auto&) { clock.advance(1h); };
  user.answers(Answer::allow_once);
  EXPECT_EQ(outcome("action"), "expired");
  EXPECT_EQ(runs, 0);
}

TEST_F(Pipeline, ATargetThatChangedUnderTheCardIsStale) {
  recheck = [] { fail(Code::stale, "It changed."); };
  user.answers(Answer::allow_once);
  EXPECT_EQ(outcome("action"), "stale");
  EXPECT_EQ(runs, 0);
}

TEST_F(Pipeline, NothingHappensOffTheRecord) {
  user.answers(Answer::allow_once);
  log.room = 0;
  EXPECT_THAT(text_of(call("action")), EndsWith("cannot be written. Nothing was done."));
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(outcome("read"), "failed");
  log.room = 1;
  EXPECT_EQ(outcome("action"), "ok") << "What was changed must be reported";
  EXPECT_EQ(logged(), "allow_once started");
}

TEST_F(Pipeline, AFailureSaysHowMuchWasDone) {
  user.answers(Answer::allow_once);
  work = [](auto&, auto&) { throw std::logic_error("a fault"); };
  EXPECT_THAT(text_of(call("action")), HasSubstr("failed: deskgate failed: a fault. It may or may not"));
  EXPECT_THAT(text_of(call("read")), EndsWith("Nothing was done."));
  work = [](auto&, auto&) { throw Failure(Code::timeout, "Slow.", Effect::partial); };
  EXPECT_THAT(text_of(call("action")), HasSubstr("timeout: Slow. Part of it was done"));
}

TEST_F(Pipeline, APermitHoldsInputWhileACardIsUp) {
  auto asking = start_waiting({.tool = "action"});
  std::string reported;
  work = [&](const Permit& permit, auto&) {
    ++permit.session().keep<int>();
    EXPECT_TRUE(permit.card_is_up());
    permit.progress("held");
    permit.wait_for_cards();
    permit.sleep(0s);
    EXPECT_FALSE(permit.card_is_up() || permit.interruption());
  };
  auto held =
      start({.tool = "read", .progress = [&](auto text, auto) { reported = text, click(Answer::deny); }});
  EXPECT_EQ(outcome_of(held.get()), "ok");
  EXPECT_EQ(outcome_of(asking.get()), "denied");
  EXPECT_EQ(reported, "held");
  EXPECT_EQ(session->keep<int>(), 1);
}

TEST_F(Pipeline, OutsideTextReachesTheCardAsText) {
  const std::string raw = "\x1b[2J\n";
  const std::string shown = R"(⟨\u001B⟩[2J⟨\n⟩)";
  const auto filled = [](const std::string& text, std::vector<Notice::Detail> details) {
    return Card{.caller = text,
                .process = text,
                .client = text,
                .notice = {text, text, "icon", {{text, text}}, text, std::move(details), {text}, text}};
  };
  EXPECT_EQ(presentable(filled(raw, {{raw}, {raw, raw}})), filled(shown, {{shown, shown}, {shown}}));
  EXPECT_LT(presentable({.client = std::string(9'999, 'x')}).client.size(), 130);
}

TEST_F(Pipeline, SessionsBelongToTheirCallerAndEndWhenIdle) {
  const Caller agent = caller("agent");
  EXPECT_EQ(sessions.find(session->caller(), session->id()), session);
  EXPECT_EQ(sessions.find(agent, session->id()), nullptr);
  sessions.close(session);
  EXPECT_EQ(sessions.find(session->caller(), session->id()), nullptr);
  EXPECT_EQ(outcome("read"), "stopped");

  const auto plain = sessions.of_token(agent);
  clock.advance(29min);
  call("read", "{}", plain);
  clock.advance(29min);
  EXPECT_EQ(sessions.of_token(agent), plain);
  EXPECT_EQ(sessions.all().size(), 1);
  clock.advance(1min);
  EXPECT_NE(sessions.of_token(agent), plain);
}

struct Prompting : Pipeline {
  Caller agent = caller("agent");
  std::shared_ptr<Session> own = sessions.open(agent);
  std::vector<Question> questions;
  std::function<void()> meanwhile = [] {};

  std::string prompted(const std::string& tool, ClientAnswer answer, std::string_view text = "") {
    const auto prompt = [&](const Question& question, auto&) {
      return questions.push_back(question), meanwhile(), answer;
    };
    return outcome_of(
        gate.call({.tool = tool, .arguments = {{"text", text}}, .session = own, .prompt = prompt}));
  }
};

TEST_F(Prompting, CountsOnlyWithinItsLimits) {
  EXPECT_EQ(prompted("tool", ClientAnswer::allow), "denied") << "not trusted";
  change(change::TrustToAsk{agent.id});
  for (const char* kind : {"app", "action", "command", "key"})
    EXPECT_EQ(prompted(kind, ClientAnswer::allow), "denied");
  change(change::SetRule{"read", Rule::password});
  EXPECT_EQ(prompted("read", ClientAnswer::allow), "denied");
  state.rules.set_stopped(agent.id, true);
  EXPECT_EQ(prompted("tool", ClientAnswer::allow), "denied");
  EXPECT_TRUE(questions.empty());
}

TEST_F(Prompting, AnswersForOneCall) {
  change(change::TrustToAsk{agent.id});
  EXPECT_EQ(prompted("tool", ClientAnswer::deferred, "a\n"), "busy");
  EXPECT_EQ(prompted("tool", ClientAnswer::allow, "a\n"), "ok");
  EXPECT_EQ(prompted("tool", ClientAnswer::deny, "b"), "denied");
  EXPECT_TRUE(user.cards().empty());
  EXPECT_EQ(questions[0].text, "deskgate: Probe?\neditor\na⟨\\n⟩");
  EXPECT_EQ(questions[0].fingerprint, questions[1].fingerprint);
  EXPECT_NE(questions[1].fingerprint, questions[2].fingerprint);

  EXPECT_EQ(prompted("tool", ClientAnswer::unavailable), "denied");
  meanwhile = [&] { change(change::TrustToAsk{agent.id, false}); };
  EXPECT_EQ(prompted("tool", ClientAnswer::allow), "denied");
  EXPECT_EQ(user.cards().size(), 2);
  EXPECT_EQ(runs, 1);
}

}  // namespace
}  // namespace deskgate::gate
