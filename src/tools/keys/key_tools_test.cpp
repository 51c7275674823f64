#include "tools/keys/key_tools.h"

#include <gmock/gmock.h>

#include "fakes/world.h"

namespace deskgate::tools::keys {
namespace {

using fakes::outcome_of;
using fakes::text_of;
using gate::Answer;
using testing::HasSubstr;

struct KeyTools : testing::Test, fakes::World, Web {
  std::vector<Request> sent;
  std::function<Response()> respond = [] { return Response{.status = 200}; };

  KeyTools() {
    add_tools(toolbox, {keys, state.history, *this});
    controls.add_key({"api", "https://api.example", "X-Key:  token {key}!", "API"}, "s3cret-value");
    user.answers(Answer::allow_once);
  }

  Response send(const Request& request, const std::stop_token& /*stop*/) override {
    sent.push_back(request);
    return respond();
  }

  api::Reply request(json::object arguments = {}) {
    arguments.emplace("saved_key", "api");
    arguments.emplace("url", "https://api.example/a?token=abc");
    return call("http_request", to_text(arguments));
  }
};

TEST_F(KeyTools, ListsNamesAndOrigins) {
  EXPECT_EQ(text_of(call("list_saved_keys")),
            R"({"keys":[{"name":"api","origin":"https://api.example","env":"API"}]})");
}

TEST_F(KeyTools, SendsWhatTheCardShowedWithTheKeyAdded) {
  respond = [] { return Response{201, {{"Echo", "s3cret-value"}, {"echo", "b"}}, "a s3cret-value\xFF"}; };
  EXPECT_EQ(text_of(request({{"method", "POST"}, {"headers", {{"Accept", "a/b"}}}, {"body", "hello"}})),
            R"({"status":201,"headers":{"echo":"[key api], b"},"body":"a [key api]�"})");
  EXPECT_EQ(sent.at(0).headers, (Headers{{"Accept", "a/b"}, {"X-Key", "token s3cret-value!"}}));
  const gate::Notice notice = user.cards().at(0).notice;
  EXPECT_EQ(notice.target, sent.at(0).url.text());
  EXPECT_EQ(notice.details, (std::vector<gate::Notice::Detail>{{"Body: hello"}, {"Accept: a/b"}}));
  EXPECT_EQ(log.lines().back().at("target"), "POST https://api.example/a");

  request();
  const auto history = controls.history({}, 10);
  ASSERT_EQ(history.size(), 1) << "Reads are not in History";
  EXPECT_EQ(history[0].target + " " + history[0].outcome, "https://api.example/a?token=*** Status 201");
}

TEST_F(KeyTools, RefusesBeforeTheCardWhatCouldLeadTheKeyAstray) {
  for (const char* url : {"https://api.example.other/", "http://api.example/", "https://api.example:444/"}) {
    EXPECT_EQ(outcome_of(request({{"url", url}})), "blocked") << url;
  }
  for (const auto& [name, value] : Headers{{"HOST", "b"},
                                           {"x-key", "b"},
                                           {"Range", "bytes=0-3"},
                                           {"A", "b\r\nHost: c"},
                                           {"A: b", "c"},
                                           {"A", std::string(9'000, 'b')}}) {
    EXPECT_EQ(outcome_of(request({{"headers", json::object{{name, value}}}})), "invalid_params") << name;
  }
  EXPECT_EQ(outcome_of(request({{"saved_key", "other"}})), "not_found");
  EXPECT_TRUE(user.cards().empty() && sent.empty());
}

TEST_F(KeyTools, ThisSessionCoversOneKeyAndMethod) {
  user.answers(Answer::session);
  request();
  user.answers(Answer::deny);
  EXPECT_EQ(outcome_of(request({{"url", "https://api.example/other"}})), "ok");
  EXPECT_EQ(outcome_of(request({{"method", "DELETE"}})), "denied");
  controls.add_key({"api", "https://api.example", "X-Key: {key}"}, "another-value");
  EXPECT_EQ(outcome_of(request()), "denied");
}

TEST_F(KeyTools, AKeyRemovedUnderTheCardIsNotSent) {
  user.follows([&](const gate::Card&) { return controls.remove_key("api"), std::nullopt; });
  EXPECT_THAT(text_of(request()), HasSubstr("denied: The user removed or replaced the key"));
  EXPECT_TRUE(sent.empty());
}

TEST_F(KeyTools, LeavesOutWhatItCannotMask) {
  respond = [] { return Response{.body = "a s3cret-val", .cut = true}; };
  EXPECT_THAT(text_of(request()), HasSubstr(R"("body":"a ","left_out":"The body after 200000 bytes)"));
  respond = [] { return Response{.body = std::string("s\0003\0c\0", 6)}; };
  EXPECT_THAT(text_of(request()), HasSubstr(R"("body":"","left_out":"The body is not text)"));
}

TEST_F(KeyTools, SaysWhetherAFailedRequestMayHaveArrived) {
  respond = []() -> Response { fail(Code::failed, "No route for s3cret-value."); };
  EXPECT_EQ(text_of(request({{"method", "PUT"}})), "failed: No route for [key api]. Nothing was done.");
  EXPECT_EQ(controls.history({}, 1).at(0).outcome, "Not sent");

  respond = [&]() -> Response {
    controls.stop(session->id());
    throw Failure(Code::failed, "Aborted.", Effect::unknown);
  };
  EXPECT_THAT(text_of(request({{"method", "PUT"}})), testing::MatchesRegex("stopped: .*may or may not.*"));
}

}  // namespace
}  // namespace deskgate::tools::keys
