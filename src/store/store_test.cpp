#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>

#include "fakes/world.h"
#include "store/audit_file.h"
#include "store/files.h"

namespace deskgate::store {
namespace {

namespace fs = std::filesystem;
using fakes::contents_of;
using fakes::failure_of;
using gate::Grant;
using gate::Rule;
using testing::HasSubstr;
using testing::MatchesRegex;

struct Stored : testing::Test {
  fakes::Folder folder;
  const fs::path file = folder.path / "state/deskgate/file";

  static int mode_of(const fs::path& path) { return static_cast<int>(fs::status(path).permissions()); }
  State open() const { return {file, "local-token"}; }
  void alter(const char* sql) const { open().database.run(sql); }
};

TEST_F(Stored, AKeptAnswerEndsWithAWriteOrItsRollback) {
  State state = open();
  const auto rule = [&] { return state.rules.rule(gate::Caller::kLocal, "click"); };
  EXPECT_EQ(rule(), std::nullopt);
  const auto undone = [&] {
    state.database.run("INSERT INTO rules VALUES ('click', NULL, 'allow')");
    EXPECT_EQ(rule(), Rule::allow);
    fail(Code::failed, "No.");
  };
  EXPECT_THROW(state.database.transaction(undone), Failure);
  EXPECT_EQ(rule(), std::nullopt);
  const auto is_null = [](const Row& row) { return row.is_null(0); };
  EXPECT_EQ(state.database.recall("SELECT ?", {nullptr}, is_null), true);
  EXPECT_EQ(state.database.recall("SELECT ?", {""}, is_null), false);
}

TEST_F(Stored, EverythingOutlastsARestart) {
  const gate::Settings settings{gate::Level::strict, true, false, false};
  const gate::Subject editor{"app:editor", "Editor", "debian"};
  const gate::Reach reach{{"bank"}, {"~/a"}, {"server"}};
  std::string token;
  {
    State state = open();
    token = state.tokens.issue("agent");
    state.rules.set_settings(settings);
    state.rules.set_rule({}, "click", Rule::deny);
    state.rules.set_rule(2, "click", Rule::ask);
    state.rules.remember(2, editor, Grant::always);
    state.rules.set_stopped(2, true);
    state.rules.set_trusted(2, true);
    state.keys.put({"k", "https://a", "X: {key}", "", Rule::password, "id"});
    state.reach.save(reach);
    EXPECT_EQ(state.reserve("element", 10), 1);
    for (const char* suffix : {"", "-wal", "-shm"}) EXPECT_EQ(mode_of(file.string() + suffix), 0600);
  }
  EXPECT_EQ(mode_of(file.parent_path()), 0700);
  EXPECT_THAT(contents_of(file), testing::Not(HasSubstr(token)));

  State state = open();
  EXPECT_EQ(state.tokens.caller_of(token)->name, "agent");
  EXPECT_EQ(state.rules.settings(), settings);
  EXPECT_EQ(std::pair(state.rules.rule(1, "click"), state.rules.rule(2, "click")),
            std::pair(std::optional(Rule::deny), std::optional(Rule::ask)));
  EXPECT_EQ(state.rules.rules().at(1).caller->name, "agent");
  EXPECT_EQ(state.rules.remembered().at(0).subject, editor);
  EXPECT_TRUE(state.rules.standing(2)->was_stopped && state.rules.callers().at(1).trusted_to_ask);
  EXPECT_EQ(state.keys.all().at(0).setting, Rule::password);
  EXPECT_EQ(state.reach.load(), reach);
  EXPECT_EQ(state.reserve("element", 1), 11);
  EXPECT_EQ(state.reserve("other", 5), 1);

  state.rules.set_rule({}, "click", {});
  state.keys.erase("k");
  EXPECT_TRUE(state.rules.rules().empty() && state.keys.all().empty());
}

TEST_F(Stored, ANewTokenStartsWithNoRules) {
  State state = open();
  const std::string first = state.tokens.issue("agent");
  state.rules.set_rule(2, "click", Rule::allow);
  state.rules.remember(2, {"app:editor"}, Grant::always);
  const std::string second = state.tokens.issue("Agent");
  EXPECT_FALSE(state.tokens.caller_of(first) || state.tokens.caller_of(""));
  EXPECT_EQ(state.tokens.caller_of(second)->id, 3);
  EXPECT_TRUE(state.rules.rules().empty() && state.rules.remembered().empty());

  EXPECT_THAT(failure_of([&] { state.tokens.issue("Local"); }), HasSubstr("deskgate's own"));
  EXPECT_FALSE(state.tokens.revoke(gate::Caller().name));
  EXPECT_EQ(state.tokens.caller_of("local-token")->id, gate::Caller::kLocal);
}

TEST_F(Stored, AnAllowIsForOnePublisherAndADenyForAny) {
  State state = open();
  state.rules.remember(1, {"app:a", "A", "debian"}, Grant::always);
  EXPECT_EQ(state.rules.grant(1, {"app:a", "A", "debian"}), Grant::always);
  EXPECT_EQ(state.rules.grant(1, {"app:a", "A", "copy"}), Grant::none);
  state.rules.remember(1, {"app:a", "A", "debian"}, Grant::always_denied);
  EXPECT_EQ(state.rules.grant(1, {"app:a", "A", "copy"}), Grant::always_denied);
  state.rules.remember(1, {"app:a"}, Grant::none);
  EXPECT_TRUE(state.rules.remembered().empty());
}

TEST_F(Stored, HistoryComesInPagesAndKeepsTextAsText) {
  State state = open();
  const std::string text = "'); DROP TABLE history; --";
  for (int entry = 0; entry < 5; ++entry) state.history.add({.origin = "agent", .title = text});
  state.history.conclude(4, "Done", {{"folder", "/a"}});
  const auto first = state.history.page({}, 2);
  ASSERT_EQ(first.size(), 2);
  EXPECT_EQ(std::tuple(first[1].id, first[1].title, first[1].outcome, to_text(first[1].data)),
            std::tuple(4, text, "Done", R"({"folder":"/a"})"));
  EXPECT_LT(date_now() - first[0].time, 10min);
  EXPECT_EQ(state.history.page(first.back().id, 10).size(), 3);
}

TEST_F(Stored, MigrationsRunOnceAndAllOrNone) {
  const std::array steps{"CREATE TABLE a (x); INSERT INTO a VALUES (1)", "UPDATE a SET x = x + 1", "wrong"};
  const auto after = [&](std::size_t count) {
    return Database(file, std::span(steps).first(count)).number("SELECT x FROM a");
  };
  EXPECT_EQ(after(1), 1);
  EXPECT_THAT(failure_of([&] { after(3); }), HasSubstr("syntax error"));
  EXPECT_EQ(after(1), 1);
  EXPECT_EQ(after(2), 2);
  EXPECT_EQ(after(2), 2);
}

TEST_F(Stored, AFileThatCannotBeUsedIsNamedAndKept) {
  const auto overwrite = [&](std::streamoff at) { std::fstream(file).seekp(at) << std::string(200, '\xFF'); };
  const std::vector<std::pair<std::function<void()>, const char*>> cases{
      {[&] { overwrite(0); }, "it is damaged"},
      {[&] { overwrite(4096); }, "it is damaged"},
      {[&] { fs::resize_file(file, 10'000); }, "it is damaged"},
      {[&] { alter("PRAGMA user_version = 999"); }, "a newer deskgate"},
      {[&] { alter("PRAGMA user_version = 0"); }, "another program"},
      {[&] { alter("UPDATE settings SET level = 'lax'"); }, "`lax` is not a known setting"},
      {[&] { alter("DELETE FROM settings"); }, "settings are missing"}};
  for (const auto& [damage, cause] : cases) {
    fs::remove_all(file.parent_path());
    open();
    damage();
    const std::string before = contents_of(file);
    EXPECT_THAT(failure_of([&] { open(); }), HasSubstr(cause));
    EXPECT_TRUE(contents_of(file) == before) << cause;
  }
}

TEST_F(Stored, TheLocalTokenIsMadeOnceAndKeptPrivate) {
  const std::string token = local_token(file);
  EXPECT_THAT(token, MatchesRegex("dg_[0-9a-f]{64}"));
  std::ofstream(file) << token << "\r\n";
  fs::permissions(file, fs::perms::all);
  EXPECT_EQ(local_token(file), token);
  EXPECT_EQ(mode_of(file), 0600);
  std::ofstream(file) << "dg_";
  EXPECT_THAT(failure_of([&] { local_token(file); }), HasSubstr("does not hold a token"));
  EXPECT_EQ(contents_of(file), "dg_");
}

TEST_F(Stored, NoAuditLineVanishesSilently) {
  AuditFile log(file);
  log.write({{"tool", "first"}});
  fs::remove_all(file.parent_path());
  log.write({{"tool", "a\nb"}});
  EXPECT_THAT(contents_of(file), MatchesRegex(R"(\{"time":"[-0-9T:.]+Z","tool":"a\\nb"\})"
                                              "\n"));
  std::ofstream(file) << "{\"cut";
  log.write({});
  EXPECT_THAT(contents_of(file), testing::StartsWith("{\"cut\n{\"time"));

  fs::remove(file);
  ::mkfifo(file.c_str(), 0600);
  EXPECT_THAT(failure_of([&] { log.write({}); }), HasSubstr("not a regular file"));
  fs::remove(file);
  fs::create_directory(file);
  EXPECT_THAT(failure_of([&] { log.write({}); }), HasSubstr("The audit log cannot be written"));
}

TEST_F(Stored, TheAuditLogRotates) {
  AuditFile log(file, 60);
  for (int line = 1; line <= 13; ++line) log.write({{"n", line}});
  EXPECT_THAT(contents_of(file), MatchesRegex(".*:13.\n"));
  EXPECT_THAT(contents_of(file.string() + ".1"), MatchesRegex(".*:11.\n.*:12.\n"));
  EXPECT_THAT(contents_of(file.string() + ".4"), MatchesRegex(".*:5.\n.*:6.\n"));
  EXPECT_FALSE(fs::exists(file.string() + ".5"));
  EXPECT_EQ(mode_of(file), 0600);
}

}  // namespace
}  // namespace deskgate::store
