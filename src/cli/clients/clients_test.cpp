#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <random>

#include "cli/clients/changes.h"
#include "cli/clients/hook_event.h"
#include "cli/clients/jsonc.h"
#include "cli/clients/text_file.h"
#include "cli/clients/toml_entry.h"
#include "fakes/world.h"

namespace deskgate::cli::clients {
namespace {

namespace fs = std::filesystem;
using fakes::failure_of;
using testing::HasSubstr;

std::string with_ours(const std::string& text) {
  Jsonc file(text);
  file.set({"s", "ours"}, 1);
  return file.text();
}

std::string without_ours(const std::string& text) {
  Jsonc file(text);
  file.erase({"s", "ours"});
  return file.text();
}

TEST(Jsonc, WritesInTheFilesOwnMannerAndUndoesItExactly) {
  const std::pair<std::string, std::string> cases[] = {
      {"{}", "{\n  \"s\": {\n    \"ours\": 1\n  }\n}"},
      {R"({"s":{"a":"\ud83d // }"}})", R"({"s":{"a":"\ud83d // }", "ours": 1}})"},
      {"\xEF\xBB\xBF{\r\n\t\"a\": 0 // why\r\n}\r\n",
       "\xEF\xBB\xBF{\r\n\t\"a\": 0, // why\r\n\t\"s\": {\r\n\t\t\"ours\": 1\r\n\t}\r\n}\r\n"},
      {"/* { */{\n \"s\": {\n  \"a\": [],\n },\n}",
       "/* { */{\n \"s\": {\n  \"a\": [],\n  \"ours\": 1,\n },\n}"},
      {"{\"s\": {\n  // none\n}}", "{\"s\": {\n  // none\n  \"ours\": 1\n}}"},
  };
  for (const auto& [before, after] : cases) {
    EXPECT_EQ(with_ours(before), after);
    EXPECT_EQ(without_ours(after), before);
  }
  EXPECT_EQ(with_ours("// only"), "// only\n{\n  \"s\": {\n    \"ours\": 1\n  }\n}\n");
  EXPECT_EQ(with_ours(R"({"s": null})"), "{\"s\": {\n  \"ours\": 1\n}}");
}

TEST(Jsonc, NamesTheLineOfWhatItCannotRead) {
  const std::pair<std::string, std::string> cases[] = {
      {"[]", "line 1: the file must hold one JSON object"},
      {"{}\n{}", "line 2: there is more"},
      {"{\n\"a\": 1\n\"b\": 2}", "line 3: a comma"},
      {"{\n“a”: 1}", "line 2: a key in straight double quotes"},
      {"{\"a\": tru}", "a JSON value is expected"},
      {"{\"a\" 1}", "a colon"},
      {"{\"a\": \"\\", "no closing quote"},
      {"{/* ", "comment is not closed"},
      {"{\"a\": " + std::string(100'000, '['), "nested too deeply"},
      {"{\"s\": {},\n\"s\": {}}", "line 2: \"s\" is there twice"},
      {"{\"s\": []}", "\"s\" must be an object"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(failure_of([&] { with_ours(each.first); }), HasSubstr(each.second));
}

TEST(Jsonc, KeepsEveryCommentAndEveryOtherValueWhateverTheLayout) {
  std::mt19937 random(8);
  const std::vector<std::string> gaps{"", "", " ", "\n", "\r\n\t", "/*#,}*/", " //#\"\n"};
  const auto meaning = [](const std::string& text) {
    json::parse_options options;
    options.allow_comments = options.allow_trailing_commas = true;
    return json::parse(text, {}, options);
  };
  for (int round = 0; round < 1000; ++round) {
    std::vector<std::string> members{R"("a":1)", R"("b":"x")", R"("ours":2)"};
    std::ranges::shuffle(members, random);
    std::string text;
    for (const std::string& part :
         std::initializer_list<std::string>{"{", "\"s\"", ":", "{", members[0], ",", members[1], ",",
                                            members[2], round % 2 == 0 ? "," : "", "}", "}"}) {
      text += gaps[random() % gaps.size()] + part;
    }
    const std::string erased = without_ours(text);
    const std::string added = with_ours(erased);
    ASSERT_EQ(meaning(erased), meaning(R"({"s": {"a": 1, "b": "x"}})")) << text;
    ASSERT_EQ(meaning(added), meaning(R"({"s": {"a": 1, "b": "x", "ours": 1}})")) << erased;
    ASSERT_EQ(std::ranges::count(added, '#'), std::ranges::count(text, '#')) << text;
  }
}

TEST(TomlEntry, ChangesOnlyItsOwnLines) {
  const json::value entry = parse_json(R"({"command": "c", "args": ["mcp"], "env": {"A": "b"}, "wait": 5})");
  const auto with = [&](const std::string& text) { return with_toml_entry(text, "s", "ours", entry); };
  const auto without = [](const std::string& text) { return with_toml_entry(text, "s", "ours", nullptr); };
  for (const std::string text : {"", "# note\nmodel = 'm'\n", "\xEF\xBB\xBF[s.other]\r\nx = 1 # why\r\n",
                                 "text = '''\n[s.ours]\n'''\n"}) {
    EXPECT_TRUE(with(text).starts_with(text));
    EXPECT_THAT(with(text), HasSubstr("command = \"c\""));
    EXPECT_EQ(with(with(text)), with(text));
    EXPECT_EQ(without(with(text)), text);
  }
  EXPECT_EQ(without("[s.\"ours\"]\nargs = [\n 'a',\n]\n# next\n[t]\n[s.ours.env]\nA = 'b'"), "# next\n[t]\n");
  EXPECT_EQ(without("[s]\nours = { a = 1 }\nother.a = 2\n"), "[s]\nother.a = 2\n");
  EXPECT_EQ(without("s.ours.a = 1\nb = 2\ns.ours.c = 3\n"), "b = 2\n");
  EXPECT_THAT(with("[s.ours]\nmine = true\ncommand = 'old'\n"), HasSubstr("mine = true"));
  EXPECT_THAT(failure_of([&] { with("\ns = {}"); }), HasSubstr("line 2: write `s` as tables"));
  EXPECT_THAT(failure_of([&] { with("\n\n= 1"); }), HasSubstr("line 3"));
}

struct AtHome : testing::Test {
  Known client(std::string_view name) const {
    return find_client(name, [&](std::string_view variable) {
      return variable == "HOME" ? std::optional(home.path.string()) : std::nullopt;
    });
  }

  fakes::Folder home;
};

TEST_F(AtHome, AFileThatChangedMeanwhileIsLeftAlone) {
  const fs::path file = home.path / "file";
  replace_text(file, "", "theirs");
  EXPECT_THAT(failure_of([&] { replace_text(file, "older", "ours"); }), HasSubstr("stale"));
  EXPECT_EQ(read_text(file), "theirs");
  EXPECT_EQ(std::distance(fs::directory_iterator(home.path), {}), 1);
}

TEST_F(AtHome, AHookIsReplacedAndRemovedWithoutTheUsersOwn) {
  const Known claude = client("Claude Code");
  replace_text(claude.hook->file, "", R"({"hooks": {"PreToolUse": [{"hooks": [{"command": "mine"},
      {"command": "/old/deskgate hook claude-code"}
    ]}]}})");
  const auto set = [&](Hooked hooked) {
    Changes changes(claude);
    changes.set_hook(hooked, "/it's/deskgate");
    changes.write();
    return Changes(claude).hooked();
  };
  EXPECT_EQ(Changes(claude).hooked(), Hooked::every);
  EXPECT_EQ(set(Hooked::asked), Hooked::asked);
  EXPECT_THAT(read_text(claude.hook->file), HasSubstr(R"('/it'\\''s/deskgate' hook claude-code || exit 2)"));
  EXPECT_EQ(set(Hooked::none), Hooked::none);
  EXPECT_EQ(read_text(claude.hook->file), R"({"hooks": {"PreToolUse": [{"hooks": [{"command": "mine"}
    ]}]}})");
}

TEST_F(AtHome, AnEventBecomesAQuestionThatHidesNothing) {
  HookEvent event(client("codex"));
  event.read(R"({"hook_event_name": "PreToolUse", "cwd": "/p", "tool_name": "apply_patch", "tool_input":
      {"command": "*** Update File: a\n*** Move to: b\n+x", "new": [1], "none": null}})");
  EXPECT_EQ(json::value(event.question()->arguments),
            parse_json(R"({"tool": "apply_patch", "cwd": "/p", "files": ["a", "b"], "arguments":
                {"patch": "*** Update File: a\n*** Move to: b\n+x", "new": "[1]"}})"));
  EXPECT_EQ(to_text(event.consent()), "{}");
}

}  // namespace
}  // namespace deskgate::cli::clients
