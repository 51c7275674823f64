#include "tools/commands/run_command.h"

#include <gmock/gmock.h>

#include "fakes/world.h"
#include "tools/commands/output.h"

namespace deskgate::tools::commands {
namespace {

namespace fs = std::filesystem;
using fakes::contents_of;
using fakes::eventually;
using fakes::outcome_of;
using fakes::text_of;
using gate::Answer;
using testing::HasSubstr;
using testing::MatchesRegex;

using Script = std::function<Process::Ending(const Process::Sink&, const std::stop_token&)>;

struct Scripted : Process {
  Script script;
  std::int64_t pid() const override { return 42; }
  Ending wait(const Sink& sink, const std::stop_token& stop, std::optional<Duration> /*limit*/) override {
    return script(sink, stop);
  }
};

Process::Ending until_stopped(const Process::Sink& sink, const std::stop_token& stop) {
  sink(Stream::out, "listening");
  std::promise<void> stopped;
  const std::stop_callback wake(stop, [&] { stopped.set_value(); });
  stopped.get_future().wait_for(30s);
  return {};
}

struct RunCommand : testing::Test, fakes::World, Shell {
  fakes::Folder home;
  Background background{home.path / "logs", clock, sessions, gate.activity()};
  std::vector<std::pair<std::string, std::map<std::string, std::string>>> launched;
  Script script = [](auto&, auto&) { return Process::Ending{0}; };

  RunCommand() {
    add_tools(toolbox, {keys, state.history, *this, background, home.path, 1ms});
    controls.add_key({"api", "https://a", "X: {key}", "API"}, "s3cret-value");
    user.answers(Answer::allow_once);
  }

  std::unique_ptr<Process> start(const Launch& launch) override {
    if (!script) fail(Code::failed, "Cannot start bash.");
    launched.emplace_back(launch.command, launch.environment);
    auto process = std::make_unique<Scripted>();
    process->script = script;
    return process;
  }

  api::Reply run(json::object arguments = {}) {
    arguments.emplace("command", "make");
    return call("run_command", to_text(arguments));
  }

  std::string last_outcome() const { return controls.history({}, 1).at(0).outcome; }
};

TEST_F(RunCommand, RunsTheBytesThatItShowedAndRecordsThem) {
  script = [&](auto& sink, auto&) {
    EXPECT_EQ(last_outcome(), "") << "The entry comes before the act";
    sink(Stream::out, "a\xFF"), sink(Stream::err, "b");
    return Process::Ending{3};
  };
  const std::string command = "TOKEN=abc ls" + std::string(200, '\n') + "rm a";
  EXPECT_EQ(text_of(run({{"command", command}})), R"({"stdout":"a�","stderr":"b","exit_code":3})");
  EXPECT_EQ(launched.at(0).first, command);
  const gate::Notice notice = user.cards().at(0).notice;
  EXPECT_EQ(notice.command, "TOKEN=abc ls⟨200 × \\n⟩\nrm a");
  EXPECT_EQ(notice.facts, (std::vector<gate::Notice::Fact>{{"Folder", fs::canonical(home.path)},
                                                           {"Time limit", "120 seconds"}}));
  EXPECT_EQ(last_outcome(), "Exit code 3");
  EXPECT_THAT(controls.history({}, 1).at(0).target, testing::StartsWith("TOKEN=*** ls"));
  EXPECT_THAT(to_text(log.lines().back()), HasSubstr("TOKEN=*** ls"));
}

TEST_F(RunCommand, ChecksBeforeItAsks) {
  controls.add_key({"web", "https://a", "X: {key}"}, "s3cret-value");
  std::ofstream(home.path / "file").put('a');
  EXPECT_EQ(outcome_of(run({{"cwd", "relative"}})), "invalid_params");
  EXPECT_THAT(text_of(run({{"cwd", "~/missing"}})), HasSubstr("No such file"));
  EXPECT_THAT(text_of(run({{"cwd", "~/file"}})), HasSubstr("Not a directory"));
  EXPECT_EQ(outcome_of(run({{"saved_keys", json::array{"web"}}})), "blocked");
  EXPECT_EQ(outcome_of(run({{"saved_keys", json::array{"api", "api"}}})), "invalid_params");
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(RunCommand, IsStaleIfItsFolderWasSwappedUnderTheCard) {
  const fs::path work = home.path / "work";
  const fs::path moved = home.path / "moved";
  const std::vector<std::function<void()>> swaps{[] {}, [&] { fs::create_directory(work); },
                                                 [&] { fs::create_directory_symlink(home.path, work); },
                                                 [&] { fs::create_directory_symlink(moved, work); }};
  for (const auto& swap : swaps) {
    fs::remove(work), fs::remove(moved), fs::create_directory(work);
    user.follows([&](const gate::Card&) { return fs::rename(work, moved), swap(), Answer::allow_once; });
    EXPECT_EQ(outcome_of(run({{"cwd", "~/work"}})), "stale");
  }
  EXPECT_TRUE(launched.empty());
}

TEST_F(RunCommand, GetsAKeyUnderItsSettingAndCannotPrintIt) {
  controls.apply(gate::change::SetKey{"api", gate::Rule::password}, gate::Proof::none);
  script = [](auto& sink, auto&) {
    sink(Stream::out, "s3cret"), sink(Stream::err, "s3"), sink(Stream::out, "-value");
    return Process::Ending{0};
  };
  EXPECT_EQ(text_of(run({{"saved_keys", json::array{"api"}}})),
            R"({"stdout":"[key api]","stderr":"s3","exit_code":0})");
  EXPECT_EQ(launched.at(0).second.at("API"), "s3cret-value");
  EXPECT_EQ(user.cards().at(0).notice.warnings.back(), "It gets the key api as API, and can keep it.");
  EXPECT_EQ(password.asked, 1);
}

TEST_F(RunCommand, SaysHowItWasCutShort) {
  script = [](auto& sink, auto&) { return sink(Stream::out, "so far"), Process::Ending{.survivors = true}; };
  EXPECT_THAT(text_of(run({{"timeout_sec", 5}})),
              MatchesRegex("timeout: .*than 5 s.*so far.*may still run.*Part of it.*"));
  script = [&](auto& sink, auto& stop) {
    return controls.request(gate::change::Pause{}), until_stopped(sink, stop);
  };
  EXPECT_THAT(text_of(run()), MatchesRegex("paused: .*Part of it was done.*"));
  EXPECT_EQ(last_outcome(), "Stopped");
}

TEST_F(RunCommand, RecordsThatItCouldNotStart) {
  script = nullptr;
  EXPECT_EQ(text_of(run()), "failed: Cannot start bash. Nothing was done.");
  EXPECT_EQ(last_outcome(), "Could not start");
  std::ofstream(home.path / "logs").put('a');
  EXPECT_THAT(text_of(run({{"background", true}})), HasSubstr("Cannot write the command's log"));
}

TEST_F(RunCommand, InTheBackgroundLastsUntilStop) {
  script = until_stopped;
  const json::value result = parse_json(text_of(run({{"background", true}})));
  const fs::path file = result.at("log").as_string().c_str();
  EXPECT_EQ(result.at("pid"), 42);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  for (std::size_t more = 1; more < Background::kMostRunning; ++more) run({{"background", true}});
  EXPECT_EQ(outcome_of(run({{"background", true}})), "busy");
  EXPECT_TRUE(eventually([&] { return contents_of(file) == "listening"; }));

  controls.stop(session->id());
  EXPECT_TRUE(eventually([&] { return contents_of(file) == "listening\n[deskgate: Stopped]\n"; }));
}

TEST_F(RunCommand, InTheBackgroundStaysInTheUsersReachOnceItsAgentHasGone) {
  script = until_stopped;
  const std::vector<std::function<void(const std::string& session)>> endings{
      [&](const std::string& id) { controls.stop(id); },
      [&](const std::string& /*id*/) { controls.revoke_token("agent"); },
      [&](const std::string& /*id*/) { controls.request(gate::change::Pause{}); }};
  sessions.close(session);
  for (const auto& end : endings) {
    const auto agent = sessions.open(caller("agent"));
    call("run_command", R"({"command": "TOKEN=abc serve", "background": true})", agent);
    sessions.close(agent);
    const auto live = controls.overview().sessions.at(0);
    EXPECT_EQ(live.caller + ", " + live.process + ", " + live.doing,
              "agent, TOKEN=*** serve (pid 42), Running in the background");
    end(live.id);
    EXPECT_TRUE(eventually([&] { return last_outcome() == "Stopped" && sessions.all().empty(); }));
  }
}

TEST_F(RunCommand, InTheBackgroundSaysSoIfItEndsAtOnce) {
  fakes::World patient;
  add_tools(patient.toolbox, {keys, state.history, *this, background, home.path, 1min});
  patient.user.answers(Answer::allow_once);
  script = [](auto& sink, auto&) { return sink(Stream::err, "Port in use"), Process::Ending{1}; };
  EXPECT_THAT(text_of(patient.call("run_command", R"({"command": "serve", "background": true})")),
              testing::EndsWith(R"("ended":"Exit code 1","output":"Port in use"})"));
}

TEST_F(RunCommand, KeepsOnlyTheLatestLogs) {
  fs::create_directory(home.path / "logs");
  for (int old = 100; old < 160; ++old) std::ofstream(home.path / "logs" / std::to_string(old)).put('a');
  run({{"background", true}});
  EXPECT_FALSE(fs::exists(home.path / "logs/109"));
  EXPECT_TRUE(fs::exists(home.path / "logs/110"));
}

TEST(Output, IsBounded) {
  const fakes::Folder folder;
  Excerpt excerpt;
  LogFile log(folder.path / "log");
  for (const std::string& piece :
       {std::string("first"), std::string(LogFile::kMostBytes, '.'), std::string("last")}) {
    excerpt.add(piece), log.add(piece);
  }
  EXPECT_EQ(excerpt.text(),
            "first" + std::string(9'995, '.') +
                "\n[4970009 bytes left out. To get them, send the output to a file or a filter.]\n" +
                std::string(19'996, '.') + "last");
  EXPECT_EQ(contents_of(folder.path / "log"), "last");
  EXPECT_EQ(fs::file_size(folder.path / "log.1"), LogFile::kMostBytes + 5);
}

}  // namespace
}  // namespace deskgate::tools::commands
