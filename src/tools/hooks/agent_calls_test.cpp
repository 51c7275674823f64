#include "tools/hooks/agent_calls.h"

#include <gmock/gmock.h>

#include "fakes/world.h"

namespace deskgate::tools::hooks {
namespace {

namespace fs = std::filesystem;
using fakes::outcome_of;
using gate::Answer;
using testing::ElementsAre;
using testing::HasSubstr;

struct AgentCalls : testing::Test, fakes::World {
  AgentCalls() { add_tools(toolbox); }

  std::string edit(const char* file, const json::object& arguments = {}) {
    return outcome_of(call("agent_edit", to_text({{"tool", "Edit"},
                                                  {"cwd", folder.path.string()},
                                                  {"files", json::array{file}},
                                                  {"arguments", arguments}})));
  }

  fakes::Folder folder;
};

TEST_F(AgentCalls, AreInNoList) {
  EXPECT_TRUE(toolbox.specs().empty());
}

TEST_F(AgentCalls, ACommandIsShownWholeAndLoggedWithoutItsSecret) {
  constexpr std::string_view kCall = R"({"tool": "Bash", "command": "login --password hunter2"})";
  EXPECT_EQ(outcome_of(call("agent_command", kCall)), "denied");
  user.answers(Answer::allow_once);
  EXPECT_EQ(fakes::text_of(call("agent_command", kCall)), R"({"allowed":true})");
  EXPECT_EQ(user.cards().at(1).notice.command, "login --password hunter2");
  EXPECT_EQ(log.lines().back().at("target"), "login --password ***");
}

TEST_F(AgentCalls, AnEditShowsTheOldTextThenTheNewAndLogsNeither) {
  user.answers(Answer::allow_once);
  EXPECT_EQ(edit("a.txt", {{"new_string", "one\ntwo"}, {"old_string", "private"}}), "ok");
  const gate::Card card = user.cards().at(0);
  std::vector<std::string> lines;
  lines.reserve(card.notice.details.size());
  for (const auto& detail : card.notice.details) lines.push_back(detail.text);
  EXPECT_THAT(lines, ElementsAre("old_string: private", HasSubstr("new_string:"), "│ one", "│ two"));
  EXPECT_THAT(card.verdict.answers, ElementsAre(Answer::deny, Answer::allow_once));
  EXPECT_TRUE(card.notice.warnings.empty());
  EXPECT_EQ(card.notice.target, fs::canonical(folder.path) / "a.txt");
  EXPECT_THAT(to_text(log.lines().back()), testing::Not(HasSubstr("private")));
}

TEST_F(AgentCalls, APatchNamesEachFile) {
  call("agent_edit", R"({"tool": "apply_patch", "cwd": "/p", "files": ["a", "b"]})");
  using Fact = gate::Notice::Fact;
  EXPECT_THAT(user.cards().at(0).notice.facts,
              testing::IsSupersetOf({Fact{"File", "/p/a"}, Fact{"File", "/p/b"}}));
}

TEST_F(AgentCalls, WhatDoesNotFitIsCounted) {
  edit("a.txt", {{"a", std::string(2'010, 'x')}, {"b", std::string(3'000, '\n') + "12345"}});
  EXPECT_THAT(user.cards().at(0).notice.warnings, ElementsAre(HasSubstr("15 characters left out")));
}

TEST_F(AgentCalls, AnEditNamesTheFileThatALinkLeadsTo) {
  fs::create_symlink("/elsewhere/new", folder.path / "link");
  edit("link");
  EXPECT_THAT(user.cards().at(0).notice.warnings,
              ElementsAre("/elsewhere/new is outside the agent's folder."));

  user.follows([&](const gate::Card& /*card*/) {
    fs::create_symlink("/elsewhere/new", folder.path / "a.txt");
    return Answer::allow_once;
  });
  EXPECT_EQ(edit("a.txt"), "stale");
}

}  // namespace
}  // namespace deskgate::tools::hooks
