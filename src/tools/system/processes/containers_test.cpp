#include "tools/system/processes/containers.h"

#include "fakes/reports.h"

namespace deskgate::tools::system {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Containers : fakes::ReportTest, Engines {
  static constexpr const char* kList = "/containers/json?all=1";
  static constexpr const char* kWeb = "/containers/ab1/json";

  std::map<std::string, Response> answers{
      {kList,
       {200, R"([{"Id": "ab2", "Names": ["/old"], "Image": "redis", "State": "exited", "Status": "Exited"},
                        {"Id": "ab1", "Names": ["/proxy/backend", "/web"], "Image": "nginx", "State": "running", "Status": "Up",
                         "Ports": [{"PrivatePort": 80, "PublicPort": 8080, "Type": "tcp"}, {"PrivatePort": 53, "Type": "udp"}]}])"}},
      {kWeb, {200, R"({"State": {"Running": true, "StartedAt": "1"}, "HostConfig": {"AutoRemove": true}})"}}};
  Response once_stopped{200, R"({"State": {"Running": false, "ExitCode": 143}})"};
  bool engine_runs = true;
  int grace = 10;

  Containers() { add_container_tools(toolbox, *this, state.history); }

  std::vector<std::string> addresses() override { return {"unix:///none", "unix:///one", "unix:///same"}; }
  Response send(const Request& request, const std::stop_token& /*stop*/) override {
    if (!engine_runs || request.engine == "unix:///none") fail(Code::not_found, "No socket.");
    if (!request.post) return answers.at(request.path);
    EXPECT_EQ(request.path, fmt::format("/containers/ab1/stop?t={}", grace));
    answers[kWeb] = once_stopped;
    return {204, ""};
  }

  std::string stop_web() { return text("stop_container", R"({"container": "web"})"); }
};

TEST_F(Containers, AreListedOnceEach) {
  const json::value running = report("list_containers");
  EXPECT_EQ(fakes::columns(running, "/containers", {"name", "image", "status", "ports"}),
            R"(web nginx Up ["0.0.0.0:8080->80/tcp","53/udp"])");
  EXPECT_EQ(text_at(running, "/note"), "1 more not running: pass all.");
  EXPECT_EQ(fakes::columns(report("list_containers", R"({"all": true})"), "/containers", {"name"}),
            "web; old");
}

TEST_F(Containers, AnEngineThatIsMissingOrOddIsNamed) {
  for (const auto& [answer, why] :
       std::vector<std::pair<Response, std::string>>{{{500, "broken"}, "answered 500: broken"},
                                                     {{200, "{}"}, "no Docker"},
                                                     {{200, R"([{"Id": "../x"}])"}, "no proper id"}}) {
    answers[kList] = answer;
    EXPECT_THAT(text_at(report("list_containers"), "/note"), HasSubstr(why));
  }
  engine_runs = false;
  EXPECT_THAT(text_at(report("list_containers"), "/note"),
              StartsWith("No Docker or Podman engine is running"));
  EXPECT_THAT(stop_web(), StartsWith("not_found: No Docker"));
}

TEST_F(Containers, OnlyOneThatRunsGetsACard) {
  for (const auto& [name, why] :
       std::map<std::string, std::string>{{"ab", "fits 2"}, {"old", "not running"}, {"x", "no container"}}) {
    EXPECT_THAT(text("stop_container", to_text({{"container", name}})), HasSubstr(why));
  }
  answers[kWeb] = {500, "broken"};
  EXPECT_THAT(stop_web(), StartsWith("failed"));
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Containers, AStopIsCheckedAfterwards) {
  const Response running = answers[kWeb];
  EXPECT_EQ(stop_web(), R"({"stopped":"web","outcome":"Exit code 143"})");
  EXPECT_EQ(card().facts.at(0).value, "nginx");
  EXPECT_THAT(card().warnings.at(0), HasSubstr("--rm"));
  EXPECT_EQ(last_entry().target, "web (nginx)");

  answers[kWeb] = once_stopped = running;
  EXPECT_THAT(stop_web(), StartsWith("failed: web is running again. It may or may not"));
  once_stopped = {404, ""};
  EXPECT_THAT(stop_web(), HasSubstr("Stopped and removed"));
}

TEST_F(Containers, GetTheTimeToEndThatTheyWereGiven) {
  answers[kList].body = R"([{"Id": "ab1", "Names": ["web"], "State": "running"}, {"Id": "nameless"}])";
  for (const auto& [own, given] : {std::pair(90, 90), std::pair(-1, 3600), std::pair(1, 10)}) {
    answers[kWeb] = {200, to_text({{"State", {{"Running", true}}}, {"Config", {{"StopTimeout", own}}}})};
    grace = given;
    EXPECT_THAT(stop_web(), HasSubstr("Exit code"));
    EXPECT_THAT(card().note, HasSubstr(fmt::format("after {} s", given)));
  }
}

TEST_F(Containers, ARestartUnderTheCardIsStale) {
  meanwhile([&] { answers[kWeb].body = R"({"State": {"Running": true, "StartedAt": "2"}})"; });
  EXPECT_THAT(stop_web(), StartsWith("stale"));
}

}  // namespace
}  // namespace deskgate::tools::system
