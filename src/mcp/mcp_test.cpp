#include <gmock/gmock.h>

#include <random>

#include "api/catalog.h"
#include "fakes/say_and_snap.h"
#include "mcp/content.h"
#include "mcp/lines.h"
#include "mcp/stream.h"
#include "mcp/versions.h"

namespace deskgate::mcp {
namespace {

using testing::HasSubstr;

template <class Item>
class Pipe {
 public:
  void put(Item item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    filled_.notify_all();
  }

  Item take() {
    std::unique_lock lock(mutex_);
    if (!filled_.wait_for(lock, 30s, [&] { return !items_.empty(); }))
      throw std::runtime_error("Nothing came");
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<Item> items_;
};

// A client at one end of a stream, with a real gate at the other.
class Mcp : public testing::Test {
 protected:
  Mcp() {
    fakes::add_say_and_snap(world.toolbox);
    server = std::jthread([this] {
      std::string bytes;
      serve(
          service, [&]() -> std::string_view { return bytes = input.take(); },
          [&](std::string_view line) { output.put(parse_json(line)); }, gone.get_token());
    });
  }

  ~Mcp() override { input.put(""); }

  void send(std::string_view method, json::object params = {}, const json::value& id = 1) {
    input.put(request(method, std::move(params), id) + '\n');
  }

  json::value ask(std::string_view method, json::object params = {}) {
    send(method, std::move(params));
    return output.take();
  }

  static json::object modern(json::object params = {}, const json::value& abilities = json::object()) {
    params["_meta"] = {
        {kVersionKey, kModernVersion}, {kCapabilitiesKey, abilities}, {kClientKey, {{"name", "new"}}}};
    return params;
  }

  static json::object say(std::string_view text) {
    return {{"name", "say"}, {"arguments", {{"text", text}}}};
  }

  // Returns once the call is running.
  void start_waiting(const json::value& id) {
    send("tools/call", {{"name", "say"}, {"arguments", {{"wait", true}}}, {"_meta", {{"progressToken", id}}}},
         id);
    EXPECT_EQ(output.take().at("params"),
              json::value({{"progressToken", id}, {"progress", 1}, {"message", "Waiting"}}));
  }

  static std::string text_in(const json::value& response) {
    return std::string(text_of(response.at_pointer("/result/content/0/text")));
  }

  static Fault fault_in(const json::value& response) {
    return static_cast<Fault>(response.at_pointer("/error/code").as_int64());
  }

  fakes::World world;
  gate::Caller caller = *world.state.tokens.caller_of(world.state.tokens.issue("agent"));
  std::shared_ptr<gate::Session> session = world.sessions.open(caller);
  Deferrals deferrals;
  Service service{.list = [this] { return world.toolbox.specs(); },
                  .call =
                      [this](gate::Call call) {
                        call.session = session;
                        return world.gate.call(call);
                      },
                  .clock = &world.clock,
                  .deferrals = &deferrals,
                  .changes = &world.toolbox.list_changes()};
  Pipe<std::string> input;
  Pipe<json::value> output;
  std::stop_source gone;
  std::jthread server;
};

TEST_F(Mcp, AgreesOnALegacyVersion) {
  for (const auto& [asked, agreed] : {std::pair{"2024-11-05", "2024-11-05"},
                                      {"2025-06-18", "2025-06-18"},
                                      {"2026-07-28", "2025-11-25"},
                                      {"", "2025-11-25"}}) {
    const json::value result = ask("initialize", {{"protocolVersion", asked}}).at("result");
    EXPECT_EQ(result.at("protocolVersion"), agreed);
    EXPECT_THAT(text_of(result.at("instructions")), HasSubstr("shown to the user"));
  }
  EXPECT_EQ(ask("ping").at("result"), json::object());
}

TEST_F(Mcp, IsDiscoveredInTheModernEra) {
  const json::value result = ask("server/discover", modern()).at("result");
  EXPECT_EQ(text_of(result.at("supportedVersions").at(0)), kModernVersion);
  EXPECT_EQ(result.at("resultType"), "complete");
  EXPECT_EQ(result.at("_meta").at(kServerKey).at("name"), "deskgate");
  EXPECT_EQ(ask("tools/list", modern()).at_pointer("/result/ttlMs"), 0);
  EXPECT_EQ(text_in(ask("tools/call", modern(say("hi")))), "hi");
}

TEST_F(Mcp, TellsASubscriberOfChanges) {
  const json::value deaf = ask("subscriptions/listen", modern());
  EXPECT_EQ(deaf.at_pointer("/params/notifications"), json::object());
  send("subscriptions/listen", modern({{"notifications", {{"toolsListChanged", true}}}}), "keen");
  EXPECT_EQ(output.take().at_pointer("/params/notifications/toolsListChanged"), true);
  world.toolbox.list_changes().notify();
  const json::value notice = output.take();
  EXPECT_EQ(text_of(notice.at("method")), kToolsChanged);
  EXPECT_EQ(notice.at("params").at("_meta").at(kSubscriptionKey), "keen");
}

TEST_F(Mcp, ProgressOnlyRises) {
  service.call = [](const gate::Call& call) {
    call.progress("Waiting", {});
    for (const double done : {0.0, 0.0, 2.5}) call.progress("", {done, 10});
    return api::Result();
  };
  send("tools/call", {{"name", "any"}, {"_meta", {{"progressToken", 0}}}});
  for (const char* step : {R"(1, "message": "Waiting")", R"(2, "total": 12)", R"(4.5, "total": 12)"}) {
    EXPECT_EQ(to_readable(output.take().at("params")),
              fmt::format(R"({{"progressToken": 0, "progress": {}}})", step));
  }
}

TEST_F(Mcp, AnnotatesTools) {
  const json::value tools = ask("tools/list").at_pointer("/result/tools");
  EXPECT_EQ(to_text(tools.at(0).at("annotations")), R"({"readOnlyHint":true,"openWorldHint":false})");
  EXPECT_EQ(to_text(tools.at(1).at("annotations")), R"({"readOnlyHint":false,"destructiveHint":true})");
}

TEST(ToolList, IsSmallAndKeepsTheBoundsThatMatter) {
  const json::value list = tool_list(api::catalog());
  EXPECT_LE(to_text(list).size(), 24'000);
  const json::value& click = list.at_pointer("/tools/3/inputSchema/properties");
  EXPECT_EQ(click.at_pointer("/count/maximum"), 3);
  EXPECT_TRUE(member(click.at("x"), "maximum").is_null() && member(click.at("name"), "maxLength").is_null());

  const json::object theirs{{"type", "object"}, {"properties", {{"text", {{"maxLength", 5}}}}}};
  const json::value passed = tool_list({{.input_schema = theirs, .server = "other"}});
  EXPECT_EQ(passed.at_pointer("/tools/0/inputSchema"), theirs);
}

TEST_F(Mcp, ShapesResultsAndNamesTheClientOnTheCard) {
  ask("initialize", {{"clientInfo", {{"name", "old"}, {"version", "2"}}}});
  const json::value denied = ask("tools/call", {{"name", "snap"}});
  EXPECT_EQ(denied.at_pointer("/result/isError"), true);
  EXPECT_THAT(text_in(denied), testing::StartsWith("denied: "));

  world.user.answers(gate::Answer::allow_once);
  const json::value result = ask("tools/call", modern({{"name", "snap"}})).at("result");
  EXPECT_EQ(to_text(result.at("content")), R"([{"type":"image","mimeType":"image/jpeg","data":"anBlZw=="}])");
  EXPECT_EQ(result.at_pointer("/structuredContent/width"), 1);
  EXPECT_EQ(world.user.cards().at(0).client, "old 2");
  EXPECT_EQ(world.user.cards().at(1).client, "new");
}

TEST_F(Mcp, RefusesBadMessagesAndGoesOn) {
  const auto call = [](const std::string& params) {
    return R"({"method":"tools/call","params":)" + params + R"(,"jsonrpc":"2.0","id":7})";
  };
  const auto with_meta = [](const char* method, const json::object& meta) {
    return request(method, {{"_meta", meta}}, 7);
  };
  const std::vector<std::tuple<std::string, Fault, json::value>> cases{
      {"{", Fault::parse_error, nullptr},
      {call(R"({"a":"\"}\\", oops})"), Fault::parse_error, 7},
      {call(std::string(70, '[') + std::string(70, ']')), Fault::parse_error, 7},
      {call(R"({"a":")" + std::string(kMostRequestBytes, 'x') + "\"}"), Fault::invalid_request, 7},
      {"[]", Fault::invalid_request, nullptr},
      {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", Fault::invalid_request, nullptr},
      {R"({"id":7,"method":"ping"})", Fault::invalid_request, 7},
      {R"({"jsonrpc":"2.0","id":7,"method":3})", Fault::invalid_request, 7},
      {call("[]"), Fault::invalid_params, 7},
      {call("{}"), Fault::invalid_params, 7},
      {request("tools/list", {{"cursor", "2"}}, 7), Fault::invalid_params, 7},
      {request("resources/list", {}, 7), Fault::method_not_found, 7},
      {request("ping", modern(), 7), Fault::method_not_found, 7},
      {request("server/discover", {}, 7), Fault::invalid_params, 7},
      {with_meta("tools/list", {{kVersionKey, kModernVersion}}), Fault::invalid_params, 7},
      {with_meta("tools/list", {{kVersionKey, "1999-01-01"}}), Fault::unsupported_version, 7},
  };
  for (const auto& [line, fault, id] : cases) {
    input.put(line + "\r\n \n");
    const json::value response = output.take();
    EXPECT_EQ(fault_in(response), fault) << line.substr(0, 100);
    EXPECT_EQ(response.at("id"), id) << line.substr(0, 100);
  }
  EXPECT_THAT(world.log.lines(), testing::IsEmpty());
}

TEST_F(Mcp, CancelsOneCallAndSendsNothingMoreForIt) {
  start_waiting("a");
  start_waiting("b");
  send("ping", {}, "b");
  EXPECT_EQ(fault_in(output.take()), Fault::invalid_request);

  send("notifications/cancelled", {{"requestId", "unknown"}}, nullptr);
  send("notifications/cancelled", {{"requestId", "a"}}, nullptr);
  ASSERT_TRUE(fakes::eventually([&] { return world.log.lines().size() == 1; }));
  EXPECT_EQ(world.log.lines()[0].at("outcome"), "stopped");
  EXPECT_EQ(ask("ping").at("id"), 1);

  gone.request_stop();
  EXPECT_TRUE(fakes::eventually([&] { return world.log.lines().size() == 2; }));
}

TEST_F(Mcp, EndsItsCallsWithTheStream) {
  for (int id = 1; id < static_cast<int>(kMostInFlight); ++id) start_waiting(id);
  input.put("");
  server.join();
  EXPECT_EQ(world.log.lines().size(), kMostInFlight - 1);
}

TEST(Lines, AreTheSameHoweverTheStreamIsCut) {
  std::mt19937 random(1);
  const std::string stream = "one\n\ntwo\r\n" + std::string(300, 'x') + "\nunfinished";
  for (int round = 0; round < 200; ++round) {
    Lines lines;
    std::vector<std::string> found;
    for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
      size = 1 + random() % 40;
      lines.add(std::string_view(stream).substr(at, size));
      while (const auto line = lines.next()) found.push_back(*line);
    }
    ASSERT_THAT(found, testing::ElementsAre("one", "two\r", std::string(300, 'x')));
  }
}

TEST(Responses, AreKnownByTheirBeginning) {
  for (const std::string& text : {response(1, {}), response(Error(Fault::parse_error, "", 1))}) {
    EXPECT_TRUE(is_response(text));
    EXPECT_TRUE(text.starts_with(response_prefix(1)));
  }
  EXPECT_FALSE(response(12, {}).starts_with(response_prefix(1)));
  EXPECT_FALSE(is_response(request("elicitation/create", {}, 1)));
}

// The caller is trusted to ask, and `say` asks.
class Eliciting : public Mcp {
 protected:
  Eliciting() {
    world.controls.apply(gate::change::TrustToAsk{caller.id}, gate::Proof::person);
    world.controls.apply(gate::change::SetRule{"say", gate::Rule::ask}, gate::Proof::person);
    ask("initialize", {{"capabilities", prompts}});
  }

  void reply(const json::value& question, const std::string& rest) {
    input.put(response_prefix(question.at("id")) + rest + "}\n");
  }

  json::value first_trip(std::string_view text) {
    return ask("tools/call", modern(say(text), prompts)).at("result");
  }

  json::value second_trip(std::string_view text, const json::value& asked, std::string_view result = kYes) {
    json::object params = modern(say(text), prompts);
    params["requestState"] = asked.at("requestState");
    if (!result.empty()) params["inputResponses"] = {{"approval", parse_json(result)}};
    return ask("tools/call", params);
  }

  static constexpr const char* kYes = R"({"action":"accept","content":{"allow":true}})";
  const json::value prompts = parse_json(R"({"elicitation":{"form":{}}})");
};

TEST_F(Eliciting, OnlyAnExplicitYesAllows) {
  // The result, the outcome, and how many cards there have been.
  for (const auto& [result, outcome, cards] : std::vector<std::tuple<std::string, std::string, std::size_t>>{
           {kYes, "hi", 0},
           {R"({"action":"accept","content":{"allow":false}})", "denied", 0},
           {R"({"action":"decline","content":{"allow":true}})", "denied", 0},
           {R"({"action":"cancel"})", "denied", 0},
           {R"({"action":"accept"})", "denied", 2}}) {
    const json::value question = ask("tools/call", say("hi"));
    EXPECT_EQ(question.at("method"), "elicitation/create");
    reply(question, R"("result":)" + result);
    EXPECT_THAT(text_in(output.take()), testing::StartsWith(outcome));
    EXPECT_THAT(text_in(second_trip("hi", first_trip("hi"), result)), testing::StartsWith(outcome));
    EXPECT_EQ(world.user.cards().size(), cards);
  }
}

TEST_F(Eliciting, TheCardAsksIfTheClientCannot) {
  reply(ask("tools/call", say("hi")), R"("error":{"code":-32601,"message":"No"})");
  EXPECT_THAT(text_in(output.take()), HasSubstr("denied"));
  EXPECT_THAT(text_in(ask("tools/call", modern(say("hi"), parse_json(R"({"elicitation":{"url":{}}})")))),
              HasSubstr("denied"));
  EXPECT_EQ(world.user.cards().size(), 2);
}

TEST_F(Eliciting, ALegacyAnswerCountsOnceAndInTime) {
  const json::value first = ask("tools/call", say("hi"));
  reply(first, std::string(R"("result":)") + kYes);
  EXPECT_EQ(text_in(output.take()), "hi");

  const json::value second = ask("tools/call", say("hi"));
  reply(first, std::string(R"("result":)") + kYes);
  world.clock.advance(3min);
  EXPECT_EQ(output.take().at_pointer("/params/requestId"), second.at("id"));
  EXPECT_THAT(text_in(output.take()), testing::StartsWith("expired"));
}

TEST_F(Eliciting, ACancelledCallWithdrawsItsQuestion) {
  const json::value question = ask("tools/call", say("hi"));
  send("notifications/cancelled", {{"requestId", 1}}, nullptr);
  EXPECT_EQ(output.take().at_pointer("/params/requestId"), question.at("id"));
}

TEST_F(Eliciting, AModernAnswerCountsOnceInTimeAndForItsOwnCall) {
  const json::value asked = first_trip("hi");
  EXPECT_EQ(asked.at("resultType"), "input_required");
  EXPECT_EQ(text_in(second_trip("hi", asked)), "hi");
  EXPECT_EQ(fault_in(second_trip("hi", asked)), Fault::invalid_params);
  EXPECT_THAT(text_in(second_trip("other", first_trip("hi"))), testing::StartsWith("stale"));
  EXPECT_EQ(second_trip("hi", first_trip("hi"), "").at_pointer("/result/resultType"), "input_required");
  EXPECT_EQ(fault_in(second_trip("hi", first_trip("hi"), "7")), Fault::invalid_params);

  const json::value late = first_trip("hi");
  world.clock.advance(3min);
  EXPECT_THAT(text_in(second_trip("hi", late)), testing::StartsWith("expired"));
}

TEST_F(Eliciting, OpenQuestionsAreBounded) {
  for (std::size_t count = 0; count < kMostQuestions; ++count) first_trip("hi");
  EXPECT_THAT(to_text(first_trip("hi")), HasSubstr("busy: 8 questions"));
  world.clock.advance(3min);
  EXPECT_EQ(first_trip("hi").at("resultType"), "input_required");
}

}  // namespace
}  // namespace deskgate::mcp
