// The parts that need no gate: keys, addresses, geometry, indexes and the list of what is never offered.
#include "fakes/desktop.h"
#include "tools/apps/indexes.h"
#include "tools/apps/offered.h"
#include "tools/apps/projection.h"
#include "tools/apps/typing.h"

namespace deskgate::apps::fake {
namespace {

using fakes::failure_of;
using testing::StartsWith;

TEST(Chords, AreReadAsPeopleWriteThem) {
  const std::map<std::string, std::string> cases{{"ctrl+S", "<ctrl+s>"},
                                                 {"S", "S"},
                                                 {"Control+Shift+PgDn", "<ctrl+shift+page_down>"},
                                                 {" tab\ttab\r\nEnter ", "<tab><tab><return>"},
                                                 {"ctrl++ + plus", "<ctrl++>++"},
                                                 {"alt+f space", "<alt+f> "},
                                                 {"ctrl+Ж ü", "<ctrl+ж>ü"}};
  for (const auto& [keys, chords] : cases) EXPECT_EQ(spell(parse_chords(keys)), chords);
  EXPECT_EQ(spell(chords_for("a👍\n\t")), "a👍<return><tab>");
}

TEST(Chords, NameWhatIsWrongWithThem) {
  EXPECT_THAT(failure_of([] { parse_chords(" "); }), StartsWith("invalid_params: `keys` names no key."));
  EXPECT_THAT(failure_of([] { parse_chords("hello"); }),
              StartsWith("invalid_params: There is no key `hello`."));
  EXPECT_THAT(failure_of([] { parse_chords("ctrl+"); }),
              StartsWith("invalid_params: There is no key `ctrl+`."));
  EXPECT_THAT(failure_of([] { parse_chords("fn+a"); }),
              StartsWith("invalid_params: There is no modifier `fn`."));
}

TEST(Chords, ThatBelongToTheDesktopAreBlocked) {
  for (const char* keys : {"super", "Meta+l", "print", "alt+tab", "alt+shift+tab", "alt+F4", "alt+space",
                           "ctrl+alt+T", "ctrl+alt+f3", "a ctrl+alt+del"}) {
    EXPECT_THAT(failure_of([&] { parse_chords(keys); }), StartsWith("blocked: That shortcut")) << keys;
  }
}

TEST(Typeable, HasOneKindOfLineEndAndNoOtherControls) {
  EXPECT_EQ(typeable("a\r\nb\rc\n\tü"), "a\nb\nc\n\tü");
  for (const char* text : {"a\x1b", "\x7f", "\b"}) {
    EXPECT_THAT(failure_of([&] { typeable(text); }),
                StartsWith("invalid_params: The text holds the control character"));
  }
}

TEST(Addresses, GoBothWays) {
  EXPECT_EQ(address_of(6, 1), "B7");
  EXPECT_EQ(address_of(0, 26), "AA1");
  EXPECT_EQ(parse_address("xfd1048576"), (Point{16'383, 1'048'575}));
  for (int column = 0; column < 1'000; ++column)
    EXPECT_EQ(parse_address(address_of(4, column)), (Point{column, 4}));
  for (const char* text : {"", "A", "7", "A0", "A-1", "A1 ", "ABCD1", "A99999999999"})
    EXPECT_EQ(parse_address(text), std::nullopt) << text;
}

TEST(Rects, OverlapAndUnite) {
  const Rect rect{0, 0, 10, 10};
  EXPECT_EQ((rect & Rect{5, 6, 10, 10}), (Rect{5, 6, 5, 4}));
  EXPECT_EQ((rect | Rect{5, -6, 10, 10}), (Rect{0, -6, 15, 16}));
  EXPECT_TRUE((rect & Rect{10, 0, 5, 5}).empty());
  EXPECT_TRUE(rect.contains({0, 9}));
  EXPECT_FALSE(rect.contains({10, 0}));
}

TEST(Projections, FindTheOriginAndTheScale) {
  const Window window{.area = {100, 200, 900, 600},
                      .with_frame = {100, 170, 900, 630},
                      .without_shadow = {120, 220, 860, 560}};
  // The window as a tree tells it, and where the tree's {10, 20, 30, 40} then is.
  const std::vector<std::pair<Rect, Rect>> cases{
      {{100, 200, 900, 600}, {10, 20, 30, 40}}, {{0, 0, 900, 600}, {110, 220, 30, 40}},
      {{0, 0, 450, 300}, {120, 240, 60, 80}},   {{0, 0, 600, 400}, {115, 230, 45, 60}},
      {{0, 0, 900, 630}, {110, 190, 30, 40}},   {{0, 0, 860, 560}, {130, 240, 30, 40}},
      {{0, 0, 850, 550}, {135, 245, 30, 40}}};
  for (const auto& [told, place] : cases) {
    const Projection projection(told, window);
    EXPECT_EQ(projection({10, 20, 30, 40}), place) << told.width << " x " << told.height;
    EXPECT_LT(projection.misfit(), 1);
  }
  EXPECT_GT(Projection({0, 0, 300, 600}, window).misfit(), 100);
  EXPECT_GT(Projection({}, window).misfit(), 100);
}

TEST(Offered, GoesByProgramIdAndCategory) {
  const std::vector<std::pair<Identity, std::string>> cases{
      {{.program = "XTerm"}, "a terminal"},
      {{.categories = {"System", "TerminalEmulator"}}, "a terminal"},
      {{.id = "org.keepassxc.KeePassXC"}, "a keyring, password manager or password prompt"},
      {{.program = "deskgate-daemon"}, "deskgate itself"},
      {{.program = "parcellite"}, "the desktop shell"},
      {{.id = "bank", .aliases = {"My Money"}}, "on the user's deny_apps list"},
      {{.name = "xterm", .program = "stellarium"}, "offered"}};
  for (const auto& [app, what] : cases)
    EXPECT_EQ(never_offered(app, {" my money"}).value_or("offered"), what);
  EXPECT_TRUE(can_run_commands({.program = "emacs-gtk"}));
  EXPECT_FALSE(can_run_commands({.program = "mousepad"}));
}

struct Numbering : testing::Test {
  Indexes indexes;
  Index next = 1;

  Index index_of(const std::string& ref, const std::string& name = "", std::size_t row = 0) {
    const Element element{.ref = ref, .role = kButton};
    // Another session takes the numbers in between.
    return indexes.of({.element = &element, .name = name, .row = row}, 1,
                      [this](Index count) { return std::exchange(next, next + count + 7); });
  }
};

TEST_F(Numbering, KeepsAnIndexThroughANewNameButNotThroughANewRow) {
  EXPECT_EQ(index_of("a", "Play"), 1);
  EXPECT_EQ(index_of("a", "Pause"), 1);
  EXPECT_EQ(indexes.find(1).name, "Pause");
  EXPECT_EQ(index_of("a", "Pause", 5), 2);
  EXPECT_THAT(failure_of([&] { indexes.find(1); }), StartsWith("stale:"));
}

TEST_F(Numbering, UsesOnlyReservedNumbersAndForgetsTheOldest) {
  for (std::size_t at = 0; at < Indexes::kMostKept; ++at) index_of(std::to_string(at));
  EXPECT_EQ(index_of("199"), 200);
  EXPECT_EQ(index_of("200"), 208);
  EXPECT_EQ(indexes.find(1).ref, "0");
  const Index newest = index_of("one more");
  EXPECT_THAT(failure_of([&] { indexes.find(1); }), StartsWith("stale:"));
  EXPECT_GT(index_of("0"), newest);
}

TEST(Indexing, GoesOnAfterNumbersCouldNotBeReserved) {
  Indexes indexes;
  const Element element{.ref = "a", .role = kButton};
  const auto index_in = [&](std::size_t row, const ReserveIndexes& reserve) {
    return indexes.of({.element = &element, .row = row}, 1, reserve);
  };
  for (std::size_t row = 1; row <= 200; ++row) index_in(row, [](Index) { return 1; });
  EXPECT_EQ(failure_of([&] { index_in(0, [](Index) -> Index { fail(Code::failed, "Full."); }); }),
            "failed: Full.");
  EXPECT_EQ(index_in(0, [](Index) { return 500; }), 500);
}

}  // namespace
}  // namespace deskgate::apps::fake
