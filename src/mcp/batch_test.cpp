#include "mcp/batch.h"

#include <gmock/gmock.h>

#include "mcp/inbox.h"

namespace deskgate::mcp {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Batching : testing::Test {
  void open(const std::vector<std::string>& messages) {
    batches.open(batch_of(messages), [&](const Message& message, std::string_view /*text*/) {
      if (message.method == "ping") batches.pass(response(message.id, {}));
      if (message.method == "refused") throw id_in_use(message.id);
    });
  }

  // Each line's ids, with "!" after an error's.
  std::vector<std::string> sent;
  Batches batches{[this](std::string_view line) {
    const json::value value = parse_json(line);
    std::string& ids = sent.emplace_back(value.is_array() ? "batch" : "single");
    for (const json::value& each : value.is_array() ? value.get_array() : json::array{value}) {
      ids += ' ' + to_text(member(each, "id")) + (member(each, "error").is_null() ? "" : "!");
    }
  }};
};

TEST_F(Batching, ResponsesGoOutTogetherOnceAllAreThere) {
  open({request("slow", {}, 1), request("ping", {}, 2), request("note", {}), request("slow", {}, 3)});
  batches.pass(response(9, {}));
  batches.pass(response(3, {}));
  EXPECT_THAT(sent, ElementsAre("single 9"));
  batches.forget(1);
  EXPECT_THAT(sent, ElementsAre("single 9", "batch 2 3"));
}

TEST_F(Batching, ABadMessageCostsOnlyItself) {
  open({"7", request("initialize", {}, 1), request("ping", {}, 2), request("ping", {}, 2),
        request("refused", {}, 3)});
  EXPECT_THAT(sent, ElementsAre("batch null! 1! 2! 2 3!"));
}

TEST_F(Batching, NotificationsGetNothingBack) {
  open({request("note", {})});
  EXPECT_THAT(sent, IsEmpty());
}

TEST(Batch, IsOfTheOldRevisionsAndOfBoundedSize) {
  EXPECT_TRUE(has_batches("2025-03-26") && has_batches("2024-11-05"));
  EXPECT_FALSE(has_batches("2025-06-18") || has_batches(""));
  for (const std::string& bad : {std::string("[]"), std::string("[1,"), batch_of({kMostInBatch + 1, "1"})}) {
    EXPECT_THROW(split_batch(bad), Error) << bad;
  }
}

TEST(Batch, AServerMaySendOne) {
  Inbox inbox([] {});
  const RequestId id = inbox.expect();
  EXPECT_EQ(inbox.hear("[info] ready"), "");
  EXPECT_EQ(inbox.hear(batch_of({request("ping", {}, "p"), response(id, {})})),
            batch_of({response("p", {})}));
  EXPECT_TRUE(inbox.is_over(id));
}

}  // namespace
}  // namespace deskgate::mcp
