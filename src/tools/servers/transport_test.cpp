#include <gmock/gmock.h>

#include <csignal>

#include "fakes/peer.h"
#include "tools/servers/http_transport.h"
#include "tools/servers/stdio_transport.h"

namespace deskgate::tools::servers {
namespace {

struct Transports : testing::Test {
  fakes::Folder folder;
  fakes::Peer peer{false};
  mcp::Inbox inbox{[] {}};
};

TEST_F(Transports, AServerThatDoesNotReadHoldsUpNobody) {
  std::signal(SIGPIPE, SIG_IGN);
  peer.deaf = true;
  const std::string command = "run";
  const auto transport = over_stdio(peer, {command, Descriptor()}, folder.path / "log", {}, inbox);
  const auto ask = [&] { transport->ask(1, {std::string(kMostRequestBytes / 2 + 1'000'000, ' ')}); };
  ask(), ask();
  EXPECT_EQ(fakes::failure_of(ask), "unresponsive: It has stopped reading its input.");
}

TEST_F(Transports, ANotificationToAServerThatHasGoneIsDropped) {
  peer.unreachable = true;
  over_http(peer, Url::parse("http://far.test"), {}, inbox)->tell({"{}"});
  EXPECT_EQ(peer.saw("POST"), 1);
}

TEST_F(Transports, AFloodIsReadSlowlyUntilTheConnectionCloses) {
  auto reading = std::async(std::launch::async, [&] { inbox.count(100 * mcp::kMostAnswerBytes); });
  EXPECT_EQ(reading.wait_for(20ms), std::future_status::timeout);
  inbox.close({Code::failed, "Gone."});
  reading.get();
  EXPECT_EQ(fakes::failure_of([&] { inbox.expect(); }), "failed: Gone.");
}

TEST_F(Transports, OnlyTheLatestProgressIsKeptForASlowReader) {
  const mcp::RequestId id = inbox.expect();
  for (int step = 1; step <= 1000; ++step) {
    inbox.hear(mcp::request("notifications/progress", {{"progressToken", id}, {"progress", step}}));
  }
  inbox.hear(mcp::response(id, {}));
  std::vector<json::value> steps;
  inbox.await(id, 1s, {}, [&](const json::object& step) { steps.push_back(step.at("progress")); });
  EXPECT_EQ(std::pair(steps.size(), steps.back().as_int64()), std::pair(64UL, 1000L));
}

TEST(Events, AreTheSameWhereverTheStreamIsCutAndHoweverItsLinesEnd) {
  const std::string_view stream = ": hi\n\nid: 1\r\ndata: a\r\ndata:b\r\n\r\ndata:c\r\rdata:d\n\ndata:cut\n";
  for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
    mcp::Events events;
    std::vector<std::string> all = events.add(stream.substr(0, cut));
    for (const std::string& more : events.add(stream.substr(cut))) all.push_back(more);
    EXPECT_THAT(all, testing::ElementsAre(" a\nb\n", "c\n", "d\n"));
  }
}

}  // namespace
}  // namespace deskgate::tools::servers
