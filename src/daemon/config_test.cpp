#include "daemon/config.h"

#include <gmock/gmock.h>

#include <fstream>

#include "fakes/world.h"

namespace deskgate::daemon {
namespace {

using testing::HasSubstr;

struct ConfigFile : testing::Test {
  fakes::Folder folder;
  const std::filesystem::path file = folder.path / "config.toml";

  Config read(const std::string& text) const {
    std::ofstream(file, std::ios::binary) << text;
    return read_config(file);
  }
};

TEST_F(ConfigFile, IsOptional) {
  for (const Config& config : {read_config(file), read(""), read("\uFEFF")}) {
    EXPECT_EQ(config.listen, "127.0.0.1:7710");
    EXPECT_EQ(config.patience.approval, 120s);
    EXPECT_EQ(config.patience.action, 300s);
    EXPECT_EQ(config.reach, gate::Reach());
  }
}

TEST_F(ConfigFile, ReadsTheSameHoweverItWasSaved) {
  for (const auto& [start, line_end] :
       {std::pair("", "\n"), {"\uFEFF", "\r\n"}, {"\n\t", "  # größer\n\n"}}) {
    const Config config = read(fmt::format(
        "{0}listen = ''{1}approval_timeout_sec = 5{1}action_timeout_sec = 7.0{1}deny_apps = [' Bänk ', "
        "'b',]{1}"
        "[files]{1}folders = ['~/a']{1}[servers.x]{1}saved_keys = ['k']{1}command = ['node', 'a b']{1}"
        "[servers.y]{1}url = 'https://a/mcp'",
        start, line_end));
    EXPECT_EQ(std::tuple(config.listen, config.patience.approval, config.patience.action),
              std::tuple("", 5s, 7s));
    EXPECT_EQ(config.reach, (gate::Reach{{"Bänk", "b"},
                                         {"~/a"},
                                         {R"(x {"command":["node","a b"],"saved_keys":["k"]})",
                                          R"(y {"url":"https://a/mcp"})"}}));
  }
}

TEST_F(ConfigFile, AKeyOfEndlessDepthIsRefused) {
  std::string key;
  for (int part = 0; part < 200'000; ++part) key += "a.";
  EXPECT_THAT(fakes::failure_of([&] { read(key + "a = 1"); }), testing::HasSubstr("more than 10000 dots"));
}

TEST_F(ConfigFile, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"deny_app = []", "there is no key `deny_app`. The keys here are: listen,"},
      {"deny_apps = 'bank'", "`deny_apps` must be a list"},
      {"deny_apps = ['a', 1]", "`deny_apps` must be a list"},
      {"deny_apps = ['']", "`deny_apps` must be a list of apps"},
      {"deny_apps = [“bank”]", "Error while parsing"},
      {"deny_apps = ['B\xE4nk']", "utf-8"},
      {"listen = 7710", "`listen` must be a text"},
      {"check_for_updates = 'no'", "must be true or false"},
      {"listen = '0.0.0.0:7710'", "`listen` must be a loopback address"},
      {"listen = '127.0.0.1'", "`listen` must be a loopback address"},
      {"listen = '127.0.0.1:99999'", "`listen` must be a loopback address"},
      {"approval_timeout_sec = 0", "from 1 to 86400"},
      {"approval_timeout_sec = 1.5", "a whole number"},
      {"action_timeout_sec = true", "a whole number"},
      {"files = 1", "`files` must be a table"},
      {"files.deny_apps = []", "there is no key `files.deny_apps`"},
      {"files.folders = ['Documents']", "paths that start with"},
      {"[servers.x]", "a `command` or a `url`"},
      {"servers.a__b.url = 'http://a'", "single inner underscores"},
      {"servers.a_.url = 'http://a'", "single inner underscores"},
      {"servers.x.command = 'node a.js'", "`servers.x.command` must be a list"},
      {R"(servers.x.command = ["a\u0000b"])", "no NUL"},
      {"servers.x.cwd = 'here'", "a path that starts with"},
      {"servers.x.env.'A B' = ''", "named like LOG_LEVEL"},
      {"servers.x = {url = 'http://a', cwd = '/'}", "only with a `command`"},
      {"servers.x.url = 'ftp://a'", "`servers.x.url` must be an http"}};
  for (const auto& wrong : cases) {
    EXPECT_THAT(fakes::failure_of([&] { read("# Mine\n\n" + wrong.first + "\n"); }),
                testing::AllOf(HasSubstr("config.toml, line 3: "), HasSubstr(wrong.second)));
  }
}

TEST_F(ConfigFile, ThatCannotBeReadIsNotTakenForNone) {
  EXPECT_THAT(fakes::failure_of([&] { read(std::string("\xFF\xFEl\0", 4)); }), HasSubstr("save it as UTF-8"));
  EXPECT_THAT(fakes::failure_of([&] { read(std::string(2'000'000, '#')); }), HasSubstr("larger than"));
  std::filesystem::remove(file);
  std::filesystem::create_symlink("nowhere", file);
  EXPECT_THAT(fakes::failure_of([&] { read_config(file); }), HasSubstr("Cannot read"));
}

}  // namespace
}  // namespace deskgate::daemon
