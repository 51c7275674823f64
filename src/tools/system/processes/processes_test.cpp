#include "fakes/processes.h"

#include <boost/algorithm/string/split.hpp>

#include "fakes/reports.h"
#include "tools/system/processes/machine.h"
#include "tools/system/processes/recognise.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

using fakes::columns;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Particulars running(const std::string& line, const std::string& program = "") {
  Particulars process{.program = program};
  if (!line.empty()) boost::split(process.arguments, line, [](char c) { return c == '|'; });
  return process;
}

TEST(Recognise, AgentsByProgramOrScript) {
  const std::vector<std::array<std::string, 3>> cases{
      {"claude|--resume", "", "claude"},
      {"2.1.3", "/home/a/.local/share/claude/versions/2.1.3", "claude"},
      {"node|--no-warnings|/x/@google/gemini-cli/dist/index.js", "", "gemini"},
      {"node|-r|codex|/x/app.js", "", ""},
      {"python3|-m|aider", "", "aider"},
      {"goose|session", "", "goose"},
      {"goose|up", "", ""},
      {"amp|notes.txt", "/usr/bin/amp", ""},
      {"vim|claude", "", ""},
      {"python3|-c|claude", "", ""},
      {"", "", ""}};
  for (const auto& [line, program, agent] : cases)
    EXPECT_EQ(agent_in(running(line, program)).value_or(""), agent) << line;
}

TEST(Recognise, Frameworks) {
  const std::vector<std::array<std::string, 2>> cases{{"node|/p/node_modules/.bin/vite", "Vite"},
                                                      {"next-server (v15.0.1)", "Next.js"},
                                                      {"python3|manage.py|runserver", "Django"},
                                                      {"python3|manage.py|shell", "Python"},
                                                      {"python3|-m|http.server", "Python http.server"},
                                                      {"node|/home/vite/server.js", "Node.js"},
                                                      {"/usr/sbin/cupsd", ""}};
  for (const auto& [line, framework] : cases)
    EXPECT_EQ(framework_in(running(line)).value_or(""), framework) << line;
}

TEST(Report, MasksSecretsWhereverAnArgumentHidesThem) {
  for (const char* line :
       {"x|--token|hunter2", "x|--password|a hunter2", "x|--password=a;hunter2", "x|--password|it's hunter2",
        R"(x|{"env": {"API_KEY": "hunter2"}})", "x|{'token': 'hunter2'}", "x|https://a/?b=1&token=hunter2",
        "x|postgres://me:hunter2@db/", "sh|-c|run --secret hunter2", "x|--auth|hunter2",
        R"(x|{"Authorization":"Basic hunter2"})", "mysql|-uroot|-phunter2", "sshpass|-p|hunter2",
        "redis-cli|-h|db|-a|hunter2"}) {
    EXPECT_THAT(shown_command(running(line).arguments), Not(HasSubstr("hunter2"))) << line;
  }
  EXPECT_EQ(shown_command({"less", "my notes", "visa 4111111111111111.pdf"}),
            "less 'my notes' 'visa [card].pdf'");
}

TEST(Report, Durations) {
  for (const auto& [seconds, text] :
       std::map<int, std::string>{{0, "0 s"}, {90, "1 min 30 s"}, {3'600, "1 h"}, {90'000, "1 d 1 h"}}) {
    EXPECT_EQ(duration_text(seconds), text);
  }
}

TEST(Meter, MeasuresOverARecentWindow) {
  fakes::Processes all;
  all.add(10, 1, "busy").cores = 0.5;
  Meter meter(all, {.shortest_window = 1ms}, [] { return false; });
  EXPECT_NEAR(meter.measure().find(10)->cores, 0.5, 0.01);
  all.add(11, 1, "young").started = all.uptime();
  all.table[11].cores = 1;
  all.wait(5);
  EXPECT_NEAR(meter.measure().find(11)->cores, 1, 0.01);
  all.wait(600);
  EXPECT_LT(meter.measure().window(), 1);
}

TEST(Meter, StaysFreshWhileWanted) {
  fakes::Processes all;
  std::atomic<int> looks = 0;
  Meter meter(all, {.shortest_window = 1ms, .refresh = 1ms}, [&] { return ++looks > 1; });
  EXPECT_TRUE(fakes::eventually([&] { return looks == 1; }));
  EXPECT_EQ(all.scans, 0);
  meter.wake();
  EXPECT_TRUE(fakes::eventually([&] { return all.scans > 2; }));
}

struct Desk : fakes::ReportTest {
  fakes::Processes all;
  fakes::Screen screen;
  Meter meter{all, {.shortest_window = 1ms, .refresh = 1h}, [] { return false; }};
  Windowed windowed{screen, screen};
  Machine machine{all, all, meter, windowed, state.history, [] { return std::vector<std::string>{"Diary"}; },
                  30ms};

  Desk() {
    add_listings(toolbox, machine);
    add_stopping(toolbox, machine);
    add_quit_app(toolbox, machine);
    all.add(1, 0, "systemd").own = false;
    all.add(2, 0, "kthreadd").kernel = true;
    all.table[2].arguments.clear();
    all.add(40, 1, "tmux");
    all.add(fakes::Processes::kSelf, 40, "deskgated");
    all.add(100, 1, "code").memory = 9'000;
    all.add(101, 100, "code", {"code", "--type=renderer"}).cores = 0.3;
    all.add(102, 101, "bash");
    all.add(103, 102, "npm run dev", {"npm run dev"});
    all.add(104, 103, "sh", {"sh", "-c", "vite"});
    all.add(105, 104, "node", {"node", "/p/.bin/vite", "--token", "hunter2"}).cores = 0.9;
    screen.show(100, "com.code", "Code");
  }

  void add_agent() {
    all.add(200, 102, "node", {"node", "/bin/gemini"});
    all.add(201, 200, "node", {"node", "--max-old-space-size=9", "/bin/gemini"});
    all.add(202, 201, "deskgate", {"deskgate", "mcp"});
    all.add(203, 201, "make");
  }
};

TEST_F(Desk, ProcessesAreGroupedByAppAndSorted) {
  all.table[105].program_deleted = true;
  const json::value by_cpu = report("list_processes", R"({"limit": 2})");
  EXPECT_EQ(columns(by_cpu, "/apps", {"name", "cpu_percent", "memory_bytes"}), "node 90 1000; Code 30 10000");
  EXPECT_EQ(columns(by_cpu, "/apps/0/processes", {"command", "program_deleted"}),
            "node /p/.bin/vite --token *** true");
  EXPECT_EQ(number_at(by_cpu, "/apps_left_out"), 7);
  EXPECT_EQ(text_at(report("list_processes", R"({"sort": "memory"})"), "/apps/0/app"), "com.code");
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Desk, AQueryFindsOnlyWhatMayBeShown) {
  EXPECT_EQ(columns(report("list_processes", R"({"query": "RENDERER"})"), "/apps/0/processes", {"pid"}),
            "101");
  EXPECT_EQ(columns(report("list_processes", R"({"query": "kthreadd"})"), "/apps", {"name"}),
            "kernel threads");
  EXPECT_TRUE(flag_at(report("list_processes", R"({"query": "systemd"})"), "/apps/0/processes/0/other_user"));
  EXPECT_EQ(columns(report("list_processes", R"({"query": "hunter"})"), "/apps", {"name"}), "");
}

TEST_F(Desk, ProcessesAreListedWithNoDisplay) {
  screen.trouble = Code::no_display;
  EXPECT_EQ(text_at(report("list_processes"), "/apps/1/name"), "code");
  EXPECT_THAT(text("quit_app", R"({"app": "code"})"), StartsWith("no_display"));
  screen.trouble = Code::failed;
  EXPECT_THAT(text("list_processes"), StartsWith("failed"));
}

TEST_F(Desk, Ports) {
  all.sockets = {{53, true, "::", std::nullopt, 7}, {5173, false, "::1", 105}, {5173, false, "::1", 105}};
  const json::value ports = report("list_ports");
  EXPECT_EQ(columns(ports, "/ports", {"port", "protocol", "address", "pid", "command"}),
            "5173 tcp ::1 105 node /p/.bin/vite --token ***; 53 udp :: null null");
  EXPECT_THAT(text_at(ports, "/ports/1/note"), HasSubstr("uid 7"));
  EXPECT_EQ(columns(report("list_ports", R"({"port": 53})"), "/ports", {"port"}), "53");
  EXPECT_EQ(number_at(report("list_ports", R"({"limit": 1})"), "/ports_left_out"), 1);
}

TEST_F(Desk, DevServersNameTheirWatcher) {
  all.add(110, 102, "python3", {"python3", "app.py"});
  all.add(111, 110, "python3", {"python3", "app.py"}).folder.clear();
  all.add(120, 1, "cupsd");
  all.add(130, 102, "node", {"node", "--watch", "a.js"});
  all.add(131, 130, "node", {"node", "a.js"});
  all.sockets = {{5173, false, "::1", 105}, {5173, false, "127.0.0.1", 105}, {8000, false, "fd00::1", 111},
                 {631, false, "::", 120},   {9229, false, "::", 100},        {9000, false, "10.0.0.2", 131}};
  EXPECT_EQ(
      columns(report("list_dev_servers"), "/servers", {"url", "framework", "folder", "pid", "root_pid"}),
      "http://localhost:5173 Vite /work 105 103; http://[fd00::1]:8000 Python null 111 110; "
      "http://10.0.0.2:9000 Node.js /work 131 130");
}

TEST_F(Desk, AnAgentThatStartsItselfAgainIsOneSession) {
  add_agent();
  const json::value sessions = report("list_agent_sessions");
  EXPECT_EQ(columns(sessions, "/sessions", {"agent", "pid", "folder", "memory_bytes"}),
            "gemini 200 /work 4000");
  EXPECT_EQ(columns(sessions, "/sessions/0/processes", {"pid", "parent"}),
            "200 102; 201 200; 202 201; 203 201");

  EXPECT_THAT(text("stop_agent_session", R"({"pid": 103})"), HasSubstr("not an agent session"));
  meanwhile([&] {
    all.table.erase(203);
    all.add(204, 201, "sleep");
  });
  EXPECT_EQ(
      text("stop_agent_session", R"({"pid": 200})"),
      R"j({"stopped":[200,201,203],"killed":[],"not_signalled":["202 (deskgate) is part of deskgate","204 started after the card was made"]})j");
  EXPECT_EQ(card().title, "Stop a session of gemini, 3 processes");
}

TEST_F(Desk, StoppingAsksFirstAndKillsAfterTheGrace) {
  all.table[105].ignores_asking = true;
  all.add(106, 105, "gone").ends_when_held = true;
  EXPECT_EQ(text("stop_process", R"({"pids": [103, 104], "tree": true})"),
            R"({"stopped":[103,104,105],"killed":[105]})");
  EXPECT_THAT(all.signals, ElementsAre("ask 103", "ask 104", "ask 105", "kill 105"));
  EXPECT_EQ(card().details.at(2).text, "node /p/.bin/vite --token ***  (pid 105, in /work)");
  EXPECT_THAT(card().note, HasSubstr("after 1 s"));
  EXPECT_EQ(last_entry().outcome, "3 processes ended, 1 by force");
}

TEST_F(Desk, WhatMayNotBeStoppedGetsNoCard) {
  all.add(60, 1, "bash", {"-bash"});
  all.add(61, 1, "gnome-shell");
  all.add(62, 1, "late").ends_when_held = true;
  const std::map<std::int64_t, std::string> cases{{1, "not the user's own"},
                                                  {2, "not the user's own"},
                                                  {40, "runs under"},
                                                  {50, "part of deskgate"},
                                                  {60, "login session"},
                                                  {61, "login session"},
                                                  {62, "just ended"},
                                                  {100, "takes quit_app"},
                                                  {101, "takes quit_app"},
                                                  {-1, "no process"},
                                                  {(1LL << 32) + 105, "no process"}};
  for (const auto& [pid, why] : cases)
    EXPECT_THAT(text("stop_process", fmt::format(R"({{"pids": [105, {}]}})", pid)), HasSubstr(why));
  for (Pid pid = 1000; pid < 1300; ++pid) all.add(pid, 105, "worker");
  EXPECT_THAT(text("stop_process", R"({"pids": [105], "tree": true})"), HasSubstr("more than 300"));
  EXPECT_TRUE(user.cards().empty() && all.signals.empty());
}

TEST_F(Desk, AProcessThatChangesUnderTheCardIsLeftAlone) {
  meanwhile([&] { all.table[105].program = "/bin/other"; });
  EXPECT_THAT(text("stop_process", R"({"pids": [105]})"), StartsWith("stale: Process 105 became"));
  meanwhile([&] { all.table.erase(105); });
  EXPECT_THAT(text("stop_process", R"({"pids": [104, 105]})"), StartsWith("stale: Process 105 ended"));
  EXPECT_TRUE(all.signals.empty());
}

TEST_F(Desk, AStopThatFallsShortSaysSo) {
  all.table[105].ignores_asking = all.table[105].unkillable = true;
  EXPECT_THAT(text("stop_process", R"({"pids": [105]})"), StartsWith("failed: Still there"));
  all.signals.clear();
  all.on_signal = [&] { session->stop(); };
  EXPECT_THAT(text("stop_process", R"({"pids": [105]})"), HasSubstr("none was killed. Still running: 105"));
  EXPECT_THAT(all.signals, ElementsAre("ask 105"));
}

TEST_F(Desk, QuitAppSaysWhatBecameOfTheApp) {
  const auto quit = [&](std::function<void(apps::WindowId)> on_close) {
    screen.windows.resize(1, {.id = 100, .pid = 100});
    screen.on_close = std::move(on_close);
    return text("quit_app", R"({"app": "CODE"})");
  };
  EXPECT_THAT(quit([](auto) {}), HasSubstr("still open"));
  EXPECT_THAT(quit([&](auto) { screen.windows.push_back({.id = 7, .pid = 100, .owner = 100}); }),
              HasSubstr(R"("quit":false,"asking":true)"));
  EXPECT_THAT(quit([&](auto) { screen.windows.clear(); }), HasSubstr("keeps running"));
  EXPECT_THAT(quit([&](auto) { all.table.erase(100); }), HasSubstr(R"("quit":true)"));
  EXPECT_EQ(card().title, "Quit Code");
  EXPECT_EQ(last_entry().outcome, "It quit");
  EXPECT_TRUE(all.signals.empty());
}

TEST_F(Desk, QuitAppChecksFirst) {
  const std::vector<std::array<std::string, 2>> others{
      {"org.code", "Code"}, {"plasmashell", "Plasma"}, {"org.diary", "Diary"}, {"xterm", "XTerm"}};
  for (Pid pid = 300; const auto& [id, name] : others) {
    all.add(pid, 1, id);
    screen.show(pid++, id, name);
  }
  const std::map<std::string, std::string> cases{{"code", "any of: com.code, org.code"},
                                                 {"Plasma", "the desktop shell"},
                                                 {"deskgate", "deskgate itself"},
                                                 {"org.diary", "deny_apps"},
                                                 {"nothing", "not_found"}};
  for (const auto& [app, why] : cases) EXPECT_THAT(text("quit_app", to_text({{"app", app}})), HasSubstr(why));
  EXPECT_TRUE(user.cards().empty());
  meanwhile([&] { all.table.erase(303); });
  EXPECT_THAT(text("quit_app", R"({"app": "303"})"), StartsWith("stale"));
  EXPECT_THAT(card().warnings, ElementsAre(HasSubstr("terminal")));
}

}  // namespace
}  // namespace deskgate::tools::system
