#include "terminal/page.h"

#include <gmock/gmock.h>

namespace deskgate::terminal {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Page, FoldsDetailsButNeverThoseWithAWarning) {
  gate::Card card{.deadline = Time(90s), .more_waiting = 2};
  for (int item = 1; item <= 20; ++item) {
    card.notice.details.push_back({"item " + std::to_string(item), item <= 14 ? "Personal" : ""});
  }
  const std::string folded = page(card, Time(), false, 80);
  EXPECT_THAT(folded, testing::AllOf(HasSubstr("item 14"), Not(HasSubstr("item 15")), HasSubstr("and 6 more"),
                                     HasSubstr("1:30 left. 2 more waiting.")));
  EXPECT_THAT(page(card, Time(), true, 80),
              testing::AllOf(HasSubstr("item 20"), Not(HasSubstr("and 6 more"))));
}

}  // namespace
}  // namespace deskgate::terminal
