#include "http/routes.h"

#include <gmock/gmock.h>

#include "fakes/say_and_snap.h"
#include "mcp/versions.h"

namespace deskgate::http {
namespace {

using gate::Answer;
using testing::HasSubstr;
using testing::StartsWith;

// Keeps what a route sends, streamed or not, as one response.
struct Recorder : Channel {
  void respond(const Response& given) override { response = given; }
  void begin_stream(const Response& head) override { response = head; }
  void stream(std::string_view part) override {
    response.body += part.empty() ? "END" : part;
    if (streamed) streamed(part);
  }
  std::string_view read_bytes() override {
    if (input.empty()) fakes::eventually([&] { return answered.load(); });
    return std::exchange(input, "");
  }
  void write_line(std::string_view line) override {
    response.body += line;
    answered = true;
  }

  Response response;
  std::function<void(std::string_view part)> streamed;
  std::string_view input;
  std::atomic<bool> answered = false;
};

class Routing : public testing::Test {
 protected:
  Routing() { fakes::add_say_and_snap(world.toolbox); }

  // A Host and the local token are added where the request has none. A header that is "-" is left out.
  Response send(Request request, Door door = Door::own, std::string_view input = "") {
    request.headers.emplace("host", "127.0.0.1:7710");
    request.headers.emplace("authorization", bearer(fakes::World::kLocalToken));
    std::erase_if(request.headers, [](const auto& header) { return header.second == "-"; });
    Recorder recorder;
    recorder.input = input;
    recorder.streamed = streamed;
    Visit visit{.channel = recorder, .door = door, .process = "shell", .gone = gone.get_token()};
    const std::optional<Response> refusal = routes.screen(request, door);
    routes.handle(request, visit);
    routes.leave(visit);
    if (refusal) EXPECT_EQ(refusal->body, recorder.response.body);
    return recorder.response;
  }

  Response mcp(std::string body, Headers headers = {}) {
    return send({"POST", "/mcp", std::move(headers), std::move(body)});
  }

  // The response's JSON, or "code: message".
  std::string manage(const std::string& verb, std::string arguments = "") {
    const Response response = send({"POST", "/v1/manage/" + verb, {}, std::move(arguments)});
    return response.status == 200 ? response.body : fakes::text_of(failure_of(response));
  }

  static std::string bearer(std::string_view token) { return fmt::format("Bearer {}", token); }

  fakes::World world;
  const std::string named = bearer(world.controls.issue_token("agent"));
  int panels = 0;
  std::string endings;
  std::function<void(std::string_view part)> streamed;
  std::vector<std::string> in_hand;
  std::stop_source gone;
  Routes routes{
      {world.clock, world.gate, world.toolbox, world.sessions, world.state.tokens, world.controls,
       [this] { ++panels; }, [this](const std::vector<std::string>& files) { in_hand = files; },
       [](std::int64_t id) { return fmt::format("Put back {}", id); }, [] { return json::array{"findings"}; },
       [this] { endings += "restart "; }, [this] { endings += "quit"; }},
      "http://here"};
};

TEST_F(Routing, LogsWhatIsRefusedBeforeTheGate) {
  const auto last = [&] {
    const json::object line = world.log.lines().back();
    return to_readable({line.at("caller"), line.at("target"), line.at("outcome")});
  };
  send({"GET", "/v1/status", {{"authorization", "Bearer wrong"}}}, Door::container);
  EXPECT_EQ(last(), R"(["Unknown", "the container socket", "unauthorized"])");
  send({"GET", "/v1/status", {{"host", "evil.test"}}}, Door::loopback);
  EXPECT_EQ(last(), R"(["Unknown", "the loopback port", "blocked"])");
  send({"POST", "/v1/manage/pause", {{"authorization", named}}});
  EXPECT_EQ(last(), R"(["agent", "api.sock", "unauthorized"])");
  for (const char* route : {"/mcp", "/v1/tools/say"}) {
    const std::size_t before = world.log.lines().size();
    send({"POST", route, {}, "{"});
    EXPECT_EQ(std::pair(last(), world.log.lines().size()),
              std::pair(std::string(R"(["local", "api.sock", "invalid_params"])"), before + 1));
  }
}

TEST_F(Routing, TellsALegacyClientOfChangesUntilItsSessionEnds) {
  const Headers session{
      {"mcp-session-id", std::string(mcp(mcp::request("initialize", {}, 1)).headers.get("mcp-session-id"))}};
  streamed = [&](std::string_view part) {
    if (part.starts_with(':')) world.toolbox.list_changes().notify();
    if (part.starts_with("event")) send({"DELETE", "/mcp", session});
  };
  EXPECT_THAT(send({"GET", "/mcp", session}).body, testing::EndsWith("list_changed\",\"params\":{}}\n\nEND"));
}

TEST_F(Routing, ListsServersAndMarksTheirTools) {
  world.toolbox.shelve({.name = "s", .state = gate::ServerState::running},
                       {{{.name = "s__sh", .kind = gate::Kind::tool, .server = "s"}}});
  EXPECT_THAT(manage("servers/list"), StartsWith(R"([{"name":"s","state":"running","tools":1,)"));
  EXPECT_THAT(manage("servers/mark", R"({"tool": "say"})"), HasSubstr("deskgate's own tools"));
  EXPECT_THAT(manage("servers/mark", R"({"tool": "s__sh"})"), HasSubstr("done"));
  EXPECT_THAT(manage("servers/unmark", R"({"tool": "s__sh"})"), StartsWith("denied"));
  EXPECT_EQ(manage("servers/tools"), R"([{"tool":"s__sh","server":"s","kind":"command","title":""}])");
}

TEST_F(Routing, LetsInByDoorTokenHostAndOrigin) {
  const std::vector<std::tuple<Door, Headers, unsigned>> cases{
      {Door::own, {}, 200},
      {Door::own, {{"authorization", "-"}, {"host", "anything"}}, 200},
      {Door::own, {{"authorization", ""}}, 401},
      {Door::own, {{"authorization", "Bearer wrong"}}, 401},
      {Door::own, {{"authorization", "Basic local-token"}}, 401},
      {Door::container, {}, 401},
      {Door::container, {{"authorization", "-"}}, 401},
      {Door::container, {{"authorization", named}}, 200},
      {Door::loopback, {{"authorization", "-"}}, 401},
      {Door::loopback, {{"authorization", "bearer  local-token"}}, 200},
      {Door::loopback, {{"host", "LocalHost"}}, 200},
      {Door::loopback, {{"host", "[::1]:7710"}}, 200},
      {Door::loopback, {{"host", "host.docker.internal:7710"}}, 200},
      {Door::loopback, {{"host", "-"}}, 403},
      {Door::loopback, {{"host", "evil.test:7710"}}, 403},
      {Door::loopback, {{"host", "127.0.0.1.evil.test"}}, 403},
      {Door::loopback, {{"host", "localhost:7710@evil.test"}}, 403},
      {Door::loopback, {{"host", "localhost, evil.test"}}, 403},
      {Door::loopback, {{"origin", "http://localhost:7710"}}, 200},
      {Door::loopback, {{"origin", "http://localhost:3000"}}, 403},
      {Door::loopback, {{"origin", "http://evil.test:7710"}}, 403},
      {Door::loopback, {{"origin", "null"}}, 403},
  };
  for (const auto& [door, headers, status] : cases) {
    const Response response = send({"GET", "/v1/status", headers}, door);
    EXPECT_EQ(response.status, status) << testing::PrintToString(headers);
    EXPECT_EQ(response.headers.contains("www-authenticate"), status == 401);
  }
}

TEST_F(Routing, AnswersEachRoute) {
  const std::vector<std::tuple<Request, unsigned, std::string>> cases{
      {{"GET", "/v1/status?x"}, 200, R"("caller":"local","url":"http://here")"},
      {{"GET", "/v1/tools"}, 200, R"("name":"say")"},
      {{"POST", "/v1/tools/say", {}, R"({"text":"hi"})"}, 200, R"("text":"hi")"},
      {{"POST", "/v1/tools/say", {}, "{"}, 400, "not valid JSON"},
      {{"POST", "/v1/tools/say", {}, R"({"text":1})"}, 400, "`text`"},
      {{"POST", "/v1/tools/snap"}, 403, R"("code":"denied")"},
      {{"POST", "/v1/tools/nothing"}, 404, R"("effect":"none")"},
      {{"GET", "/v1/tools/say"}, 405, "takes POST"},
      {{"POST", "/v1/status"}, 405, "takes GET"},
      {{"GET", "/mcp"}, 405, "takes POST, DELETE"},
      {{"GET", "/"}, 404, "no such route"},
      {{"POST", "/v1/manage/answer"}, 404, "no such route"},
  };
  for (const auto& [request, status, text] : cases) {
    const Response response = send(request);
    EXPECT_EQ(response.status, status) << request.target;
    EXPECT_THAT(response.body, HasSubstr(text));
  }
  EXPECT_EQ(world.user.cards().at(0).process, "shell");
}

TEST_F(Routing, ATokenHasOneSessionAndOtherConnectionsTheirOwn) {
  const std::string line = mcp::request("tools/call", {{"name", "say"}}, 1) + '\n';
  for (int twice = 0; twice < 2; ++twice) {
    send({"POST", "/v1/tools/say"});
    send({"POST", "/v1/tools/say", {{"authorization", "-"}}});
    const Response upgraded = send({"GET", "/mcp", {{"upgrade", "deskgate-mcp"}}}, Door::own, line);
    EXPECT_EQ(upgraded.status, 101);
    EXPECT_THAT(upgraded.body, HasSubstr(R"("isError":false)"));
  }
  const auto same = [&](std::size_t call) {
    return world.log.lines().at(1 + call).at("session") == world.log.lines().at(4 + call).at("session");
  };
  EXPECT_THAT((std::array{same(0), same(1), same(2)}), testing::ElementsAre(true, false, false));
  // The world's own, and the token's.
  EXPECT_EQ(world.sessions.all().size(), 2);
}

TEST_F(Routing, ModernHeadersMustMatchTheBody) {
  const auto body = [](const char* method, std::string_view version = mcp::kModernVersion) {
    return mcp::request(
        method,
        {{"name", "say"}, {"_meta", {{mcp::kVersionKey, version}, {mcp::kCapabilitiesKey, json::object()}}}},
        1);
  };
  const std::vector<std::tuple<std::string, Headers, unsigned, std::string>> cases{
      {body("tools/call"), {}, 200, "complete"},
      {body("tools/call"), {{"mcp-name", "=?base64?c2F5?="}, {"mcp-session-id", "ignored"}}, 200, "complete"},
      {body("tools/call"), {{"mcp-name", "snap"}}, 400, "-32020"},
      {body("tools/call"), {{"mcp-method", "-"}}, 400, "-32020"},
      {body("tools/call"), {{"mcp-protocol-version", "2025-11-25"}}, 400, "-32020"},
      {body("tools/call", "3000-01-01"), {{"mcp-protocol-version", "3000-01-01"}}, 400, "-32022"},
      {body("tools/list"), {{"mcp-method", "tools/list"}}, 200, "inputSchema"},
      {body("ping"), {{"mcp-method", "ping"}}, 404, "-32601"},
      {mcp::request("tools/call", {{"name", "say"}}, 1), {}, 400, "-32602"},
      {"{", {}, 400, "-32700"},
  };
  for (auto [text, headers, status, expected] : cases) {
    headers.insert(
        {{"mcp-protocol-version", "2026-07-28"}, {"mcp-method", "tools/call"}, {"mcp-name", "say"}});
    const Response response = mcp(text, headers);
    EXPECT_EQ(response.status, status) << text;
    EXPECT_THAT(response.body, HasSubstr(expected));
  }
}

TEST_F(Routing, TakesBatchesInTheRevisionThatHasThem) {
  const std::string ping = mcp::request("ping", {}, 1);
  const Response mixed = mcp(fmt::format("[{},7]", ping));
  EXPECT_EQ(mixed.status, 200);
  EXPECT_THAT(mixed.body, testing::MatchesRegex(R"(\[.*-32600.*"id":1,"result".*\])"));
  EXPECT_EQ(mcp("[7]").status, 400);
  EXPECT_EQ(mcp(fmt::format("[{}]", mcp::request("notifications/initialized", {}))).status, 202);
  EXPECT_EQ(mcp('[' + ping + ']', {{"mcp-protocol-version", "2025-03-26"}}).status, 200);
  EXPECT_THAT(mcp('[' + ping + ']', {{"mcp-protocol-version", "2025-06-18"}}).body, HasSubstr("has batches"));
}

TEST_F(Routing, ALegacyConversationIsItsCallersOwnUntilItEnds) {
  const std::string hello = mcp::request("initialize", {{"clientInfo", {{"name", "old"}}}}, 1);
  const std::string snap =
      mcp::request("tools/call", {{"name", "snap"}, {"_meta", {{"progressToken", 5}}}}, 2);
  const auto open = [&] { return Headers{{"mcp-session-id", mcp(hello).headers.at("mcp-session-id")}}; };
  const Headers ours = open();

  const Response streamed = mcp(snap, ours);
  EXPECT_EQ(streamed.headers.get("content-type"), "text/event-stream");
  EXPECT_THAT(streamed.body, testing::MatchesRegex("event: message\ndata: .*progress.*denied.*\n\nEND"));
  EXPECT_EQ(world.user.cards().at(0).client, "old");
  Headers theirs = ours;
  theirs["authorization"] = named;
  EXPECT_EQ(mcp(snap, theirs).status, 404);

  world.user.answers(std::nullopt);
  for (const Request& ending :
       {Request{"POST", "/mcp", ours, mcp::request("notifications/cancelled", {{"requestId", 2}})},
        Request{"DELETE", "/mcp", ours}}) {
    auto waiting = std::async([&] { return mcp(mcp::request("tools/call", {{"name", "snap"}}, 2), ours); });
    world.user.wait_for_card();
    EXPECT_EQ(send(ending).status, ending.method == "POST" ? 202 : 200);
    EXPECT_EQ(waiting.get().body, ":\n\nEND");
  }
  EXPECT_EQ(mcp(snap, ours).status, 404);

  const Headers oldest = open();
  for (std::size_t count = 0; count < McpEndpoint::kMostConversations; ++count) open();
  EXPECT_EQ(mcp(snap, oldest).status, 404);
}

TEST_F(Routing, OnlyTheLocalTokenOnItsOwnSocketManages) {
  for (const auto& [door, headers] :
       std::vector<std::pair<Door, Headers>>{{Door::own, {{"authorization", named}}},
                                             {Door::own, {{"authorization", "-"}}},
                                             {Door::container, {{"authorization", named}}},
                                             {Door::loopback, {}}}) {
    EXPECT_EQ(failure_of(send({"POST", "/v1/manage/pause", headers}, door)).code(), Code::unauthorized);
  }
  EXPECT_FALSE(world.controls.settings().paused);
}

TEST_F(Routing, TighteningIsAtOnceAndLooseningNeedsConsent) {
  manage("keys/add", R"({"name":"k","origin":"https://k.test","header":"X: {key}","value":"secret-value"})");
  const std::vector<std::tuple<std::string, std::string, std::string, std::string>> cases{
      {"pause", "", "resume", ""},
      {"level", R"({"level":"strict"})", "level", R"({"level":"standard"})"},
      {"rules/set", R"({"tool":"say","rule":"deny"})", "rules/set", R"({"tool":"say","rule":"ask"})"},
      {"rules/set", R"({"tool":"snap","rule":"deny","caller":"Agent"})", "rules/forget",
       R"({"subject":"snap","caller":"agent"})"},
      {"keys/set", R"({"name":"k","setting":"password"})", "keys/set", R"({"name":"k","setting":"allow"})"},
      {"tokens/trust", R"({"name":"agent","trusted":false})", "tokens/trust", R"({"name":"agent"})"},
  };
  const auto state = [&] {
    return send({"GET", "/v1/status"}).body + manage("rules/list") + manage("keys/list") +
           manage("tokens/list");
  };
  for (const auto& [tighten, tighter, loosen, looser] : cases) {
    world.user.answers(Answer::decline);
    EXPECT_THAT(manage(tighten, tighter), StartsWith(R"({"done")"));
    const std::string tight = state();
    EXPECT_THAT(manage(loosen, looser), StartsWith("denied"));
    EXPECT_EQ(state(), tight);
    world.user.answers(Answer::accept);
    EXPECT_THAT(manage(loosen, looser), StartsWith(R"({"done")"));
    EXPECT_NE(state(), tight);
  }
  EXPECT_EQ(manage("keys/list"),
            R"([{"name":"k","origin":"https://k.test","header":"X: {key}","env":"","setting":"allow"}])");
  manage("keys/remove", R"({"name":"k"})");
  EXPECT_EQ(manage("keys/list"), "[]");
}

TEST_F(Routing, ForgetsByIdOrName) {
  const gate::CallerId other = world.caller("other").id;
  world.state.rules.remember(gate::Caller::kLocal, {"app:org.a.Pad", "Pad", "deb"}, gate::Grant::always);
  world.state.rules.remember(other, {"app:org.a.Pad", "Pad", "deb"}, gate::Grant::always_denied);
  world.state.rules.remember(other, {"app:org.b.Pad", "Pad", "deb"}, gate::Grant::always);
  EXPECT_THAT(manage("rules/list"),
              HasSubstr(R"("rule":"always","caller":"local","name":"Pad","publisher":"deb")"));

  EXPECT_THAT(manage("rules/forget", R"({"subject":"pad"})"), HasSubstr("app:org.a.Pad, app:org.b.Pad"));
  EXPECT_THAT(manage("rules/forget", R"({"subject":"pen"})"), StartsWith("not_found"));
  EXPECT_THAT(manage("rules/forget", R"({"subject":"pad","caller":"nobody"})"),
              HasSubstr("no caller `nobody`"));
  EXPECT_THAT(manage("rules/forget", R"({"subject":"org.a.Pad"})"), StartsWith("denied: 1 change done."));
  EXPECT_THAT(manage("rules/forget", R"({"subject":"app:org.b.Pad"})"), HasSubstr("Forget that Pad"));
  EXPECT_EQ(world.controls.remembered().size(), 1);
}

TEST_F(Routing, ManagesTokensSessionsHistoryAndThePanel) {
  const Headers headers{
      {"authorization",
       bearer(parse_json(manage("tokens/issue", R"({"name":"new"})")).at("token").as_string())}};
  EXPECT_EQ(send({"POST", "/v1/tools/say", headers}).status, 200);
  const json::value session = world.log.lines().back().at("session");
  EXPECT_THAT(manage("sessions/list"), HasSubstr(to_text(session) + R"(,"caller":"new","process":"shell")"));
  EXPECT_THAT(manage("sessions/stop", R"({"session":""})"), StartsWith("not_found"));
  manage("sessions/stop", to_text({{"session", session}}));
  EXPECT_EQ(failure_of(send({"POST", "/v1/tools/say", headers})).code(), Code::stopped);
  manage("tokens/revoke", R"({"name":"new"})");
  EXPECT_EQ(send({"POST", "/v1/tools/say", headers}).status, 401);

  for (const char* title : {"one", "two", "three"}) world.state.history.add({.title = title});
  const json::value page = parse_json(manage("history", R"({"before":3,"limit":1})"));
  EXPECT_EQ(page.as_array().size(), 1);
  EXPECT_EQ(page.at(0).at("title"), "two");

  EXPECT_EQ(manage("put-back", R"({"id":2})"), R"({"done":"Put back 2"})");

  EXPECT_THAT(manage("panel", R"({"page":1})"), StartsWith("invalid_params"));
  manage("panel");
  EXPECT_EQ(panels, 1);
  EXPECT_EQ(manage("doctor"), R"(["findings"])");
  manage("restart");
  manage("quit");
  EXPECT_EQ(endings, "restart quit");
  manage("file-tools", R"({"files":["/a.pdf"]})");
  EXPECT_EQ(in_hand, std::vector<std::string>{"/a.pdf"});
}

}  // namespace
}  // namespace deskgate::http
