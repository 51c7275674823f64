#include "base/paths.h"

#include <gtest/gtest.h>
#include <pwd.h>
#include <unistd.h>

#include <map>

namespace deskgate {
namespace {

namespace fs = std::filesystem;

Environment having(std::map<std::string, std::string> variables) {
  return [variables = std::move(variables)](const char* name) {
    return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
  };
}

TEST(Paths, FollowTheSpecification) {
  const Paths paths = Paths::of(having({{"HOME", "/h"},
                                        {"XDG_RUNTIME_DIR", "/r"},
                                        {"XDG_STATE_HOME", "relative"},
                                        {"XDG_CONFIG_HOME", "/c"}}));
  EXPECT_EQ(paths.socket(), "/r/deskgate/api.sock");
  EXPECT_EQ(paths.container_socket(), "/r/deskgate/container/api.sock");
  EXPECT_EQ(paths.token(), "/h/.local/state/deskgate/token");
  EXPECT_EQ(paths.database(), "/h/.local/state/deskgate/state.db");
  EXPECT_EQ(paths.audit_log(), "/h/.local/state/deskgate/audit.jsonl");
  EXPECT_EQ(paths.cache, "/h/.cache/deskgate");
  EXPECT_EQ(paths.config_file(), "/c/deskgate/config.toml");
}

TEST(Paths, ComeFromTheAccountInAnEmptyEnvironment) {
  EXPECT_EQ(Paths::of(having({})).home, ::getpwuid(::geteuid())->pw_dir);
  EXPECT_EQ(variable("DESKGATE_NOT_SET"), std::nullopt);
  EXPECT_EQ(variable("PATH"), std::getenv("PATH"));
}

TEST(Paths, LeadAClientWithOnlyHomeToTheLatestDaemon) {
  std::string root = fs::temp_directory_path() / "deskgate-XXXXXX";
  ASSERT_NE(::mkdtemp(root.data()), nullptr);
  for (const std::string& base : {root + "/first", root + "/second"}) {
    const Paths daemon =
        Paths::of(having({{"HOME", root}, {"XDG_RUNTIME_DIR", base + "/run"}, {"XDG_STATE_HOME", base}}));
    daemon.prepare();
    EXPECT_EQ(fs::status(daemon.runtime).permissions(), fs::perms::owner_all);
    const Paths client = Paths::of_client(having({{"HOME", root}}));
    EXPECT_EQ(client.socket(), daemon.socket());
    EXPECT_EQ(client.token(), daemon.token());
  }
  EXPECT_EQ(Paths::of_client(having({{"HOME", root}, {"XDG_RUNTIME_DIR", root}})).runtime,
            root + "/deskgate");
  fs::remove_all(root);
}

}  // namespace
}  // namespace deskgate
