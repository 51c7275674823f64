// Displays that tell less than X11 does.
#include "fakes/desktop.h"
#include "tools/apps/projection.h"

namespace deskgate::apps::fake {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(WaylandProjections, AllowForWhatTheToolkitDraws) {
  const Rect area{100, 200, 500, 500};
  const Window window{.area = area, .with_frame = area, .without_shadow = area, .is_wayland = true};
  // The window as a tree tells it, and where that tree's origin then is.
  const std::vector<std::pair<Rect, Point>> cases{{{0, 0, 500, 500}, {100, 200}},
                                                  {{0, 0, 494, 467}, {103, 230}},
                                                  {{0, 0, 552, 552}, {74, 174}},
                                                  {{0, 0, 532, 542}, {84, 190}}};
  for (const auto& [told, origin] : cases) {
    const Projection projection(told, window);
    EXPECT_EQ(projection({0, 0, 30, 40}), (Rect{origin.x, origin.y, 30, 40})) << told.width;
    EXPECT_LT(projection.misfit(), 1);
  }
}

struct OnWayland : Office {
  OnWayland() { notes.is_wayland = notes.hides_popups = true; }

  // Only the tree tells of it.
  Widget& open_menu() {
    Pane& popup = desk.pop_up(pid, {850, 200, 100, 100});
    popup.on_display = false;
    desk.has_hidden_menu = true;
    return popup.root;
  }
};

TEST_F(OnWayland, AMenuIsOpenedByThePointer) {
  window.add(kMenu, "File", {100, 100, 100, 20});
  use("click", R"("name": "File")");
  EXPECT_EQ(desk.events(), "left 150,110");
}

TEST_F(OnWayland, ADialogIsModalIfItsTreeSaysSo) {
  window.add(kButton, "Save");
  read();
  Pane& dialog = desk.open(pid, "Sure?", {300, 300, 300, 200});
  dialog.modal_in_tree = true;
  EXPECT_THAT(use("click", R"("index": 1)"), StartsWith(R"(blocked: The dialog "Sure?" is in the way)"));
}

TEST_F(OnWayland, TheArrowKeysLeadToAnItemOfAMenuThatIsNotListed) {
  desk.declines = {"activate"};
  Widget& rename = open_menu().add(kMenuItem, "Rename");
  desk.when(
      "keys", [&] { rename.focused = true; }, 2);
  use("click", R"("name": "Rename")");
  EXPECT_EQ(desk.events(), "keys <home>; keys <down>; keys <return>");

  rename.focused = false;
  desk.when("keys", [] {});
  EXPECT_THAT(use("click", R"("name": "Rename")"), StartsWith("failed: The arrow keys did not lead"));
  EXPECT_THAT(desk.events(), testing::Not(HasSubstr("return")));
}

TEST_F(OnWayland, APointOutsideTheWindowIsClickedOnlyWhileAMenuHasThePointer) {
  EXPECT_THAT(use("click", R"("x": 820, "y": 150)"), StartsWith("blocked: That point is outside"));
  desk.raise(mail);
  open_menu();
  use("click", R"("x": 820, "y": 150)");
  // The focus would close the menu by going back.
  EXPECT_EQ(desk.events(), "raise todo; left 920,250");
}

}  // namespace
}  // namespace deskgate::apps::fake
