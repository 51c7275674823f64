#include "tools/rules/request_rule.h"

#include <gmock/gmock.h>

#include "fakes/probes.h"

namespace deskgate::tools::rules {
namespace {

using fakes::outcome_of;
using gate::Answer;

struct RequestRule : testing::Test, fakes::Probes {
  RequestRule() { add_tools(toolbox, controls); }

  std::string request(const char* tool, const char* rule,
                      const std::shared_ptr<gate::Session>& as = nullptr) {
    return outcome_of(
        call("request_rule", to_text({{"tool", tool}, {"rule", rule}, {"reason", "It is\nslow"}}), as));
  }
};

TEST_F(RequestRule, ChangesTheRuleOnAcceptAndForThatCallerOnly) {
  EXPECT_EQ(request("app", "allow"), "denied");
  EXPECT_TRUE(controls.rules().empty());
  const gate::Card card = user.cards().at(0);
  EXPECT_THAT(card.verdict.answers, testing::ElementsAre(Answer::decline, Answer::accept));
  EXPECT_EQ(card.notice.facts.back().value, "It is⟨\\n⟩slow");
  EXPECT_THAT(card.notice.warnings.at(0), testing::HasSubstr("every app"));

  user.answers(Answer::accept);
  EXPECT_EQ(request("app", "allow"), "ok");
  user.answers(Answer::deny);
  EXPECT_EQ(outcome_of(call("app")), "ok");
  EXPECT_EQ(outcome_of(call("app", "{}", sessions.open(caller("other")))), "denied");
}

TEST_F(RequestRule, RaisesNoCardForWhatCannotBe) {
  EXPECT_EQ(request("command", "allow"), "invalid_params");
  EXPECT_EQ(request("request_rule", "allow"), "invalid_params");
  EXPECT_EQ(request("read", "ask"), "invalid_params");
  EXPECT_EQ(request("nothing", "allow"), "not_found");
  EXPECT_EQ(request("app", "allow", sessions.open({})), "denied");
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(RequestRule, IsStaleIfTheUserTightenedMeanwhile) {
  user.follows([&](const gate::Card&) {
    return change(gate::change::SetRule{"app", gate::Rule::deny}), Answer::accept;
  });
  EXPECT_EQ(request("app", "allow"), "stale");
  EXPECT_EQ(outcome_of(call("app")), "denied");
}

}  // namespace
}  // namespace deskgate::tools::rules
