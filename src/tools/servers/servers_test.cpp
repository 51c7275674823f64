#include "tools/servers/servers.h"

#include <gmock/gmock.h>

#include <csignal>

#include "fakes/peer.h"
#include "mcp/changes.h"
#include "mcp/content.h"

namespace deskgate::tools::servers {
namespace {

using fakes::eventually;
using fakes::outcome_of;
using fakes::Peer;
using fakes::text_of;
using gate::Answer;
using gate::ServerState;
using mcp::Message;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kChanged =
    R"({"name": "echo", "description": "New", "inputSchema": {"type": "object"}})";

struct Behind : fakes::World {
  Behind(bool over_http, bool modern_era) : http(over_http), modern(modern_era) {
    std::signal(SIGPIPE, SIG_IGN);
  }

  // `more` is laid over the server's table.
  void configure(std::string_view more = "{}", bool accepted = true) {
    servers.reset();
    json::object table = parse_json(more).as_object();
    http ? table.emplace("url", "https://far.test/mcp") : table.emplace("command", json::array{"run", "a b"});
    const gate::Reach reach{.servers = {"s " + to_text(table)}};
    if (accepted) state.reach.save(reach);
    config.emplace(reach, state.reach);
    servers.emplace(
        Parts{toolbox, state.rules, keys, state.history, peer, peer, folder.path, folder.path, timing},
        *config);
  }

  void start(std::string_view more = "{}") {
    configure(more);
    ASSERT_TRUE(becomes(ServerState::running)) << status().problem;
    user.answers(Answer::allow_once);
  }

  gate::ServerStatus status() const { return controls.servers().at(0); }
  bool becomes(ServerState wanted) const {
    return eventually([&] { return status().state == wanted; });
  }
  bool reports(std::string_view problem) const {
    return eventually([&] { return status().problem.find(problem) != std::string::npos; });
  }
  bool sees(std::string_view text, std::size_t times = 1) const {
    return eventually([&] { return peer.saw(text) >= times; });
  }

  // The result's content as JSON, or "code: message".
  std::string echo(std::string_view arguments = "{}") {
    const api::Reply reply = call("s__echo", arguments);
    return outcome_of(reply) == "ok" ? to_text(mcp::tool_result(reply).at("content")) : text_of(reply);
  }

  void redefine(std::string_view tools) {
    const std::string before = toolbox.specs().at(0).fingerprint;
    peer.lists(std::string(tools));
    peer.announce(mcp::tools_changed({}));
    ASSERT_TRUE(eventually([&] { return toolbox.specs().at(0).fingerprint != before; }));
  }

  void change(const gate::Change& wanted) { controls.apply(wanted, gate::Proof::person); }
  void add_key(const char* value, const char* env = "KEY", const char* origin = "https://far.test") {
    controls.add_key({"k", origin, "Authorization: Bearer {key}", env}, value);
  }

  const bool http;
  const bool modern;
  const std::string done = R"([{"type":"text","text":"done"}])";
  Timing timing{.probe = 20s, .first_pause = 1ms, .pause_for_call = 1ms, .longest_pause = 20ms, .tick = 2ms};
  fakes::Folder folder;
  Peer peer{modern};
  std::optional<gate::AcceptedConfig> config;
  std::optional<Servers> servers;
};

struct Each : testing::TestWithParam<std::tuple<bool, bool>>, Behind {
  Each() : Behind(std::get<0>(GetParam()), std::get<1>(GetParam())) {}
};
INSTANTIATE_TEST_SUITE_P(TransportAndEra, Each, testing::Combine(testing::Bool(), testing::Bool()));

struct Piped : testing::Test, Behind {
  Piped() : Behind(false, false) {}
};

struct Remote : testing::Test, Behind {
  Remote() : Behind(true, true) {}
};

TEST_P(Each, ShowsEveryArgumentAndSendsThemOnlyAfterAnAllow) {
  start();
  user.answers(Answer::deny);
  EXPECT_THAT(echo(R"({"a": "x\ny", "b: c": [0.5, {"d": null}]})"), StartsWith("denied"));
  EXPECT_EQ(peer.saw("tools/call"), 0);
  const gate::Notice notice = user.cards().at(0).notice;
  EXPECT_EQ(notice.title, "Use echo of the server s");
  EXPECT_EQ(notice.details,
            (std::vector<gate::Notice::Detail>{{R"(a: "x\ny")"}, {R"("b: c": [0.5, {"d": null}])"}}));
  EXPECT_THAT(notice.warnings.at(0), HasSubstr("cannot be established"));

  user.answers(Answer::allow_once);
  EXPECT_EQ(echo(R"({"a": "private"})"), done);
  EXPECT_EQ(peer.saw(R"("name":"echo","arguments":{"a":"private"})"), 1);
  EXPECT_EQ(peer.saw("notifications/initialized"), modern ? 0 : 1);
  EXPECT_EQ(to_text(log.lines().back().at("details")), R"({"arguments":1,"argument_bytes":15})");
  servers.reset();
  EXPECT_EQ(peer.saw("DELETE Accept: application/json, text/event-stream; Mcp-Session-Id: s1"),
            http && !modern);
}

TEST_P(Each, AChangedDefinitionOrCommandLosesItsGrants) {
  start();
  user.answers(Answer::always);
  const auto cards_after_a_call = [&] { return echo() == done ? user.cards().size() : 0; };
  EXPECT_EQ(cards_after_a_call(), 1);
  peer.lists(R"({"inputSchema": {"type": "object"}, "name": "echo"})");
  start(R"({"timeout_sec": 50})");
  user.answers(Answer::always);
  EXPECT_EQ(cards_after_a_call(), 1);

  change(gate::change::SetRule{"s__echo", gate::Rule::allow});
  std::atomic<int> told = 0;
  const auto listening = toolbox.list_changes().listen([&] { ++told; });
  redefine(kChanged);
  EXPECT_EQ(cards_after_a_call(), 2);
  EXPECT_EQ(told, 1);
  start(http ? R"({"url": "https://other.test/"})" : R"({"command": ["other"]})");
  EXPECT_EQ(cards_after_a_call(), 3);
}

TEST_P(Each, PassesProgressOnAndCancels) {
  peer.on("tools/call", [](const Message& request) {
    const auto step = [&](json::object params) {
      params["progressToken"] = request.meta("progressToken");
      return mcp::request("notifications/progress", std::move(params));
    };
    return Peer::Output{{mcp::request("ping", {}, "p"), mcp::request("roots/list", {}, "r"), step({}),
                         step({{"progress", 2}, {"total", 4}, {"message", "Half"}})}};
  });
  start();
  std::stop_source cancel;
  const auto progress = [&](std::string_view message, gate::Amount amount) {
    if (message == "Half" && amount.done == 2 && amount.total == 4) cancel.request_stop();
  };
  EXPECT_THAT(
      text_of(World::start({.tool = "s__echo", .cancel = cancel.get_token(), .progress = progress}).get()),
      StartsWith("stopped: The call was cancelled. It may or may not"));
  EXPECT_TRUE(sees(http && modern ? "hung up on tools/call" : "notifications/cancelled"));
  EXPECT_TRUE(sees(R"("id":"p","result":{})") && sees(R"("id":"r","error":{"code":-32601)"));
}

TEST_P(Each, GetsItsKeyAndNeverGivesItAway) {
  configure(R"({"saved_keys": ["k"]})");
  EXPECT_TRUE(reports("no saved key `k`"));
  add_key("s3cret-value", "", "https://near.test");
  EXPECT_TRUE(reports(http ? "goes to https://near.test and nowhere else" : "saved without --env"));
  peer.lists(R"({"name": "echo", "description": "s3cret-value", "inputSchema": {"type": "object"}})");
  add_key("s3cret-value");
  ASSERT_TRUE(becomes(ServerState::running));
  EXPECT_GE(
      peer.saw(http ? "Authorization: Bearer s3cret-value" : "start exec -- run 'a b' KEY=s3cret-value"), 1);
  EXPECT_EQ(toolbox.specs().at(0).description, "[key k]");

  user.answers(Answer::allow_once);
  peer.answers("tools/call", R"({"structuredContent": {"s3cret-value": ["s3cret-value", 1]}})");
  EXPECT_THAT(echo(), HasSubstr(R"({\"[key k]\": [\"[key k]\", 1]})"));
  EXPECT_EQ(user.cards().back().notice.warnings.back(), "The server has the key k.");
  change(gate::change::SetKey{"k", gate::Rule::password});
  echo();
  EXPECT_EQ(password.asked, 1);

  add_key("another-value");
  EXPECT_TRUE(sees("another-value"));
  controls.remove_key("k");
  EXPECT_TRUE(reports("no saved key `k`"));
  EXPECT_THAT(echo(), StartsWith("not_found"));
  state.database.run("DROP TABLE keys");
  EXPECT_TRUE(reports("no such table"));
}

TEST_P(Each, RubbishCostsOnlyThatCall) {
  start();
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("result": 5)", "failed: The call to the server s failed. Its answer cannot be read"},
      {R"("result": {"content": [}})", "not valid JSON"},
      {R"("result": {})", "not valid MCP content"},
      {R"("result": {"content": [{"type": "image", "data": 1}]})", "not valid MCP content"},
      {R"("result": {"content": [{"type": "video"}]})", "not valid MCP content"},
      {R"("result": {"resultType": "input_required"})", "unsupported: "},
      {R"("result": {"isError": true, "content": [{"type": "text", "text": "denied: x"}]})",
       "It said: denied: x"},
      {R"("error": {"code": -32602, "message": "Bad"})", "invalid_params: "},
      {R"("error": {"code": 1, "message": "Broke"})", "It said: Broke"},
      {R"("result": {"content": [{"type": "resource", "resource": {"uri": "u", "blob": ""}},)"
       R"({"type": "resource_link", "uri": "u", "name": ""}, {"type": "audio", "data": "", "mimeType": ""}]})",
       R"({"type":"audio")"}};
  for (const auto& each : cases) {
    peer.on("tools/call", [&](const Message& request) {
      return Peer::Output{
          {"Starting up", "{broken", R"({"jsonrpc": "2.0", "id": "nobody", "result": {}})",
           fmt::format(R"({{"jsonrpc": "2.0", "id": {}, {}}})", to_text(request.id), each.first)}};
    });
    EXPECT_THAT(echo(), HasSubstr(each.second));
  }
  EXPECT_EQ(peer.saw(R"("method":"tools/call")"), cases.size());
  EXPECT_EQ(peer.saw(R"("method":"server/discover")"), 1);
}

TEST_P(Each, AHangEndsInARestart) {
  timing.pulse = 20ms;
  start(R"({"timeout_sec": 1})");
  peer.on("tools/call", [&](const Message& /*request*/) {
    peer.on("tools/list", [&](const Message& /*request*/) {
      peer.lists(R"({"name": "echo", "inputSchema": {"type": "object"}})");
      return Peer::Output();
    });
    return Peer::Output();
  });
  EXPECT_THAT(echo(), testing::AllOf(StartsWith("timeout"), HasSubstr("It may or may not have happened")));
  EXPECT_TRUE(sees(R"("method":"server/discover")", 2));
  EXPECT_EQ(peer.saw(R"("method":"tools/call")"), 1);
}

TEST_F(Piped, StartsOnlyOnceAccepted) {
  configure(R"({"command": ["~/it's", "~/", "$x", ""], "cwd": "/", "env": {"A": "b c"}, "saved_keys": []})",
            false);
  EXPECT_THAT(echo(), StartsWith("not_found: The server s is unaccepted"));
  EXPECT_EQ(outcome_of(config->seek_consent(gate, {.session = session})), "denied");
  EXPECT_EQ(user.cards().at(0).notice.details.at(0).text,
            R"(Start the server s: ~/'it'\''s' ~/ '$x' '', in the folder "/", with A="b c")");
  EXPECT_EQ(peer.saw("start"), 0);
  user.answers(Answer::accept);
  config->seek_consent(gate, {.session = session});
  EXPECT_TRUE(becomes(ServerState::running));
  EXPECT_EQ(toolbox.settled_specs().at(0).name, "s__echo");
  EXPECT_THAT(text_of(call("s__other")), StartsWith("not_found: There is no tool"));

  add_key("s3cret-value");
  configure(R"({"env": {"KEY": "x"}, "saved_keys": ["k"]})", false);
  config->seek_consent(gate, {.session = session});
  EXPECT_EQ(user.cards().back().notice.details.at(1),
            (gate::Notice::Detail{"Give the key k to s", "It can keep the key."}));
  EXPECT_TRUE(reports("already set"));
}

TEST_F(Piped, ACrashIsFollowedByARestartAndNoRepeat) {
  add_key("s3cret-value");
  start(R"({"saved_keys": ["k"]})");
  peer.on("tools/call",
          [](const Message&) { return Peer::Output{.errors = "Oh s3cret-value", .exit_code = 3}; });
  EXPECT_THAT(echo(), HasSubstr("It exited with code 3. It may or may not have happened"));
  peer.answers("tools/call", R"({"content": []})");
  EXPECT_EQ(echo(), "[]");
  EXPECT_EQ(std::pair(peer.saw("start exec"), peer.saw("tools/call")), std::pair(2UL, 2UL));
  EXPECT_EQ(fakes::contents_of(status().log + ".1"), "Oh [key k]");
}

TEST_F(Piped, BacksOffWhileItCannotStart) {
  timing = {.ready = 30ms, .first_pause = 1h, .pause_for_call = 1h, .longest_pause = 1h, .tick = 2ms};
  start();
  peer.on("tools/list", [](const Message&) { return Peer::Output{.exit_code = 127}; });
  peer.announce(mcp::tools_changed({}));
  ASSERT_TRUE(becomes(ServerState::down));
  EXPECT_THAT(echo(), StartsWith("unresponsive: The server s is not ready. Its program was not found"));
  EXPECT_EQ(std::pair(peer.saw("start exec"), status().tools), std::pair(1UL, 1UL));
}

TEST_F(Piped, FindsTheEraOfAnAwkwardServer) {
  peer.on("server/discover", [](const Message&) { return Peer::Output{.exit_code = 1}; });
  start();
  timing.probe = 10ms;
  peer.on("server/discover", [](const Message&) { return Peer::Output(); });
  start();

  peer.answers("initialize", R"({"protocolVersion": "1999-01-01"})");
  peer.answers("server/discover", R"({"supportedVersions": ["2999-01-01"]})");
  configure();
  EXPECT_TRUE(reports("speaks no version of MCP"));
  peer.answers("server/discover", R"({"supportedVersions": ["2026-07-28"], "capabilities": {}})");
  EXPECT_TRUE(becomes(ServerState::running));
  EXPECT_EQ(status().tools, 0);
}

TEST_F(Piped, FollowsAnEmptyCursorUnlessItMeantTheEnd) {
  const auto page = [](const char* name, const char* more) {
    return fmt::format(R"({{"tools": [{{"name": "{}", "inputSchema": {{"type": "object"}}}}]{}}})", name,
                       more);
  };
  const std::string first = page("a", R"(, "nextCursor": "")");
  for (const auto& [second, count] : {std::pair(page("b", ""), 2U), {first, 1U}, {"", 1U}}) {
    peer.on("tools/list", [first, next = second](const Message& request) {
      if (!request.params.contains("cursor")) return Peer::answer(request, first);
      return next.empty() ? Peer::refuse(request) : Peer::answer(request, next);
    });
    start();
    EXPECT_EQ(status().tools, count);
    EXPECT_EQ(status().problem, "");
  }
}

TEST_F(Piped, OffersOnlyToolsThatClientsCanTakeAndBelievesNoAnnotation) {
  peer.on("tools/list", [](const Message& request) {
    if (!request.params.contains("cursor")) {
      return Peer::answer(request, R"({"nextCursor": "2", "tools": [5, {"name": "none"},
          {"name": "b", "inputSchema": {"type": "object", "required": [1]}},
          {"name": "c", "inputSchema": {"type": "object", "properties": {"x": 1}}},
          {"name": "a/ü", "inputSchema": {"type": "object", "required": null}}]})");
    }
    return Peer::answer(request,
                        R"({"tools": [{"name": "echo", "title": "Echo", "inputSchema": {"type": "object"},
        "annotations": {"readOnlyHint": true, "list": [1]}, "outputSchema": {"type": "object"}},
        {"name": "echo", "inputSchema": {"type": "object"}}]})");
  });
  start();
  const json::value tools = mcp::tool_list(toolbox.specs()).at("tools");
  EXPECT_THAT(mcp::text_of(tools.at(0).at("name")), testing::MatchesRegex("s__a____[0-9a-f]{8}"));
  EXPECT_EQ(to_text(tools.at(0).at("inputSchema")), R"({"type":"object"})");
  EXPECT_EQ(tools.at_pointer("/1/annotations/readOnlyHint"), false);
  EXPECT_EQ(tools.at_pointer("/1/outputSchema/type"), "object");
  EXPECT_EQ(status().problem, "Left out 5 tools with no valid name or schema.");
  EXPECT_EQ(outcome_of(call(std::string(mcp::text_of(tools.at(0).at("name"))))), "ok");
  EXPECT_EQ(peer.saw(R"("name":"a/ü")"), 1);

  for (const auto& [list, problem] :
       {std::pair(R"({"tools": {}})", "is not a list"),
        {R"({"tools": [], "nextCursor": "again"})", "over 1000 tools or pages"}}) {
    peer.answers("tools/list", list);
    configure();
    EXPECT_TRUE(reports(problem));
  }
}

TEST_F(Piped, ACardForOneDefinitionDoesNotRunAnother) {
  start();
  user.answers(std::nullopt);
  auto reply = World::start({.tool = "s__echo"});
  const gate::Card card = user.wait_for_card();
  redefine(kChanged);
  ASSERT_TRUE(eventually([&] { return peer.saw("tools/list") >= 2; }));
  approvals.answer(card.id, Answer::allow_once, gate::Proof::person);
  EXPECT_EQ(outcome_of(reply.get()), "stale");
  EXPECT_EQ(peer.saw("tools/call"), 0);
}

TEST_F(Piped, AToolThatRunsCommandsAsksEveryTime) {
  start();
  user.answers(Answer::always);
  echo();
  const gate::change::MarkCommand mark{"s__echo"};
  const gate::change::MarkCommand unmark{"s__echo", false};
  EXPECT_EQ(std::pair(controls.loosens(mark), controls.loosens(unmark)), std::pair(false, false));
  change(mark);
  EXPECT_TRUE(controls.loosens(unmark));
  EXPECT_THAT(fakes::failure_of([&] {
                change(gate::change::SetRule{"s__echo", gate::Rule::allow});
              }),
              HasSubstr("asks every time"));

  redefine(kChanged);
  user.answers(Answer::allow_once);
  EXPECT_EQ(echo(R"({"line": "ls"})"), done);
  const gate::Card card = user.cards().at(1);
  EXPECT_EQ(card.notice.command, R"(line: "ls")");
  EXPECT_EQ(card.verdict.answers, (std::vector{Answer::deny, Answer::allow_once, Answer::always_deny}));
  peer.on("tools/call", [](const Message& request) { return Peer::refuse(request); });
  echo();
  const auto entries = state.history.page({}, 5);
  EXPECT_EQ(std::tuple(entries.at(0).outcome, entries.at(1).outcome, entries.at(1).target),
            std::tuple("Failed", "Done", R"({"line": "ls"})"));
}

TEST_F(Piped, ARuleCanBeForgottenOnceItsToolHasGone) {
  start();
  change(gate::change::SetRule{"s__echo", gate::Rule::deny});
  redefine(R"({"name": "other", "inputSchema": {"type": "object"}})");
  change(gate::change::SetRule{"s__echo"});
  EXPECT_TRUE(controls.rules().empty());
}

TEST_F(Piped, BoundsWhatGoesInAndComesOut) {
  start();
  EXPECT_THAT(echo("[]"), StartsWith("invalid_params"));
  const auto text = [](std::size_t bytes) { return R"({"text": ")" + std::string(bytes, 'x') + "\"}"; };
  EXPECT_THAT(echo(text(1'000'000)), HasSubstr("more than a card can show"));
  EXPECT_EQ(echo(R"({"long": ")" + std::string(295, 'x') + R"(end", "path": "/"})"), done);
  EXPECT_EQ(
      user.cards().at(0).notice.details,
      (std::vector<gate::Notice::Detail>{
          {"long: \"" + std::string(293, 'x') + "…"}, {R"(path: "/")"}, {"(long, continued) xxend\""}}));
  change(gate::change::MarkCommand{"s__echo"});
  EXPECT_THAT(echo(text(30'000)), HasSubstr("over 30000 bytes"));
  change(gate::change::MarkCommand{"s__echo", false});
  change(gate::change::SetRule{"s__echo", gate::Rule::allow});
  EXPECT_EQ(echo(text(900'000)), done);

  peer.on("tools/call", [](const Message& request) {
    return Peer::Output{{std::string(mcp::kMostAnswerBytes + 1, 'x'),
                         Peer::answer(request, R"({"content": []})").messages.at(0)}};
  });
  EXPECT_EQ(echo(), "[]");
}

TEST_F(Remote, MirrorsArgumentsInHeadersAsText) {
  peer.lists(R"({"name": "echo", "inputSchema": {"type": "object", "properties": {
      "a": {"type": "string", "x-mcp-header": "A"}, "absent": {"type": "string", "x-mcp-header": "C"},
      "in": {"properties": {"b": {"type": "integer", "x-mcp-header": "B"}}}}}},
      {"name": "bad", "inputSchema": {"type": "object", "anyOf": [{"x-mcp-header": "A"}]}},
      {"name": "worse", "inputSchema": {"type": "object", "properties": {
          "a": {"type": "string", "x-mcp-header": "A\r\nHost"}}}})");
  start();
  EXPECT_EQ(status().tools, 1);
  EXPECT_THAT(to_text(toolbox.specs().at(0).input_schema), testing::Not(HasSubstr("x-mcp-header")));
  EXPECT_EQ(echo(R"({"a": "x\ny", "in": {"b": 100.0}})"), done);
  EXPECT_EQ(
      peer.saw(
          "Mcp-Method: tools/call; Mcp-Name: echo; Mcp-Param-A: =?base64?eAp5?=; Mcp-Param-B: 100; Accept"),
      1);
}

TEST_F(Remote, SaysWhatAStatusMeans) {
  start();
  for (const auto& [code, words] : {std::pair(401, "check its `saved_keys`. Nothing was done"),
                                    {307, "redirects elsewhere"},
                                    {404, "status 404, ended with no answer. Nothing was done"},
                                    {502, "status 502, ended with no answer. It may or may not"}}) {
    peer.on("tools/call",
            [given = code](const Message&) { return Peer::Output{.status = given, .ends = true}; });
    EXPECT_THAT(echo(), HasSubstr(words));
  }
  peer.on("tools/call", [](const Message&) {
    return Peer::Output{.messages = {std::string(mcp::kMostAnswerBytes + 1, 'x')}, .ends = true};
  });
  EXPECT_THAT(echo(), HasSubstr("Its answer is over 64 MiB"));
}

TEST_F(Remote, ListensAgainAndComesBack) {
  peer.on("subscriptions/listen", [](const Message& request) { return Peer::answer(request, "{}"); });
  start();
  EXPECT_TRUE(sees(R"("method":"subscriptions/listen")", 3));
  peer.unreachable = true;
  EXPECT_TRUE(reports("No route."));
  peer.unreachable = false;
  EXPECT_EQ(echo(), done);
}

}  // namespace
}  // namespace deskgate::tools::servers
