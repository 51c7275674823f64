#include <gmock/gmock.h>

#include <fstream>

#include "cli/sandbox/guard.h"
#include "cli/sandbox/system.h"
#include "fakes/world.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

struct Project : testing::Test {
  void put(const fs::path& name, std::string_view text = "") const {
    fs::create_directories((top / name).parent_path());
    std::ofstream(top / name) << text;
  }

  fakes::Folder folder;
  fs::path top = fs::canonical(folder.path) / "project";
  fs::path record = folder.path / "record";
};

TEST(IsWithin, GoesByWholeNames) {
  EXPECT_TRUE(is_within("/a/b", "/a") && is_within("/a", "/a") && is_within("/a", "/"));
  EXPECT_FALSE(is_within("/ab", "/a") || is_within("/", "/a"));
}

TEST_F(Project, OnlyWhatGitItselfWritesIsInert) {
  const std::pair<const char*, bool> cases[] = {
      {"[core]\r\n\tfileMode = true\r\n\r\n[remote \"origin\"]\n\turl = x\n", true},
      {"[core]\n\tfsmonitor = x\n", false},
      {"[core] pager = x ]\n", false},
      {"[remote \"]url = \"] uploadpack = x\n", false},
      {"[include]\npath = other\n", false},
  };
  for (const auto& [text, inert] : cases) {
    put("config", text);
    EXPECT_EQ(is_inert(top / "config"), inert) << text;
  }
}

TEST_F(Project, PackagesAreSearchedForRepositoriesButNotForSettings) {
  for (const char* name :
       {"node_modules/a/.vscode/x", "node_modules/a/g/objects/x", "node_modules/a/g/refs/x"})
    put(name);
  const Survey survey(top);
  EXPECT_FALSE(survey.guarded.contains(top / "node_modules/a/.vscode"));
  EXPECT_TRUE(survey.guarded.contains(top / "node_modules/a/g/hooks"));
}

TEST_F(Project, AFileThatWentAndCameBackChangedIsNotTakenForTheUsers) {
  for (const char* name : {".mcp.json", "opencode.json"}) put(name, "old");
  Guard guard(top, record);
  fs::remove(top / "opencode.json");
  for (const char* name : {".mcp.json", "opencode.json"}) {
    put("draft", "new");
    fs::rename(top / "draft", top / name);
  }
  EXPECT_THAT(guard.take_replaced(), ElementsAre(top / ".mcp.json"));
  EXPECT_THAT(guard.sweep(), ElementsAre(HasSubstr("opencode.json.from-sandbox")));
}

TEST_F(Project, AStandInThatTheUserFilledStays) {
  put("file");
  {
    const Guard guard(top, record);
    put(".vscode/settings.json");
  }
  EXPECT_TRUE(fs::exists(top / ".vscode/settings.json"));
  EXPECT_FALSE(fs::exists(top / ".claude") || fs::exists(record));
}

}  // namespace
}  // namespace deskgate::cli::sandbox
