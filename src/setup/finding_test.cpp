#include "setup/finding.h"

#include <gmock/gmock.h>

namespace deskgate::setup {
namespace {

TEST(Findings, OnlyABrokenEssentialPartStopsTheMainJob) {
  Findings findings{{.part = "Card", .essential = true}, {.part = "Keyring", .works = false}};
  EXPECT_TRUE(verdict_on(findings).works);

  findings.push_back(essential(broken("Windows", "None is seen.", "Log in.")));
  findings.push_back({.part = "Input", .works = false, .essential = true});
  EXPECT_FALSE(verdict_on(findings).works);
  EXPECT_THAT(verdict_on(findings).meaning, testing::EndsWith(": Windows, Input."));
}

TEST(Findings, TheCommandIsWhatStandsInBackticks) {
  EXPECT_EQ(Finding{.fix = "Run `deskgate resume`, or `another`."}.command(), "deskgate resume");
  EXPECT_EQ(Finding{.fix = "Log in again."}.command(), "");
}

TEST(Findings, SurviveTheWire) {
  const std::string text = R"([{"part":"Card","works":false,"essential":true,"meaning":"No.","fix":"Do."}])";
  EXPECT_EQ(to_text(to_json(findings_in(parse_json(text)))), text);
}

}  // namespace
}  // namespace deskgate::setup
