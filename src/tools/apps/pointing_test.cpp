// click, scroll, drag and batch, and the care that all input is sent with.
#include "fakes/desktop.h"

namespace deskgate::apps::fake {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

struct Pointing : Office {
  Widget& save = window.add(kButton, "Save", {100, 100, 100, 20});

  std::string click(std::string_view members) { return use("click", members); }
  std::string click_point() { return click(R"("x": 300, "y": 300)"); }

  // In a list that fills the window. Neither it nor its toolkit does anything unless by the pointer.
  Widget& add_far_row(Rect place) {
    desk.declines = {"activate", "scroll_into_view"};
    window.parts.clear();
    return window.add(kList, "", notes.area).with(&Element::scrolls).add(kItem, "Far", place).hidden();
  }
};

TEST_F(Pointing, AClickGoesThroughTheTreeAndReturnsWhatChanged) {
  desk.raise(mail);
  save.on_click = [&] { window.add(kLabel, "Done"); };
  read();
  EXPECT_EQ(click(R"("index": 1)"), R"(+ [2] label "Done")");
  EXPECT_EQ(desk.events(), "activate Save");
}

TEST_F(Pointing, AnEffectThatComesLateIsWaitedFor) {
  read();
  time.tick = 500us;
  save.on_click = [&] {
    desk.when(
        "read", [&] { save.disabled = true; }, 3);
  };
  EXPECT_EQ(click(R"("index": 1)"), R"(~ [1] button "Save" disabled)");
}

TEST_F(Pointing, ThePointerAndTheFocusGoBackToTheUser) {
  desk.raise(mail);
  click(R"("name": "Save", "button": "right", "count": 2, "modifiers": ["ctrl"])");
  EXPECT_EQ(desk.events(), "raise todo; hold <ctrl+_>; right 150,110 x2; release <ctrl+_>; raise Inbox");
  EXPECT_EQ(desk.pointer_at, (Point{5, 5}));
}

TEST_F(Pointing, NothingGoesBackOnceTheUserHasMoved) {
  desk.raise(mail);
  desk.when("left", [&] { desk.idle = 0s; });
  click_point();
  EXPECT_EQ(desk.events(), "raise todo; left 400,400");
  EXPECT_EQ(desk.pointer_at, (Point{400, 400}));
}

TEST_F(Pointing, TheFocusGoesBackOnlyWhenTheMenuHasClosed) {
  desk.raise(mail);
  desk.when("middle", [&] {
    desk.pop_up(pid, {200, 200, 100, 100});
    desk.grabs = {Device::keyboard, Device::pointer};
  });
  desk.when("keys", [&] {
    desk.panes.pop_front();
    desk.grabs = {};
  });
  click(R"("name": "Save", "button": "middle")");
  EXPECT_EQ(desk.events(), "raise todo; middle 150,110");
  use("press_key", R"("keys": "escape")");
  EXPECT_EQ(desk.events(), "keys <escape>; raise Inbox");
}

TEST_F(Pointing, AWindowManagerThatDoesNotObeyIsNotWaitedForLong) {
  desk.raise(mail);
  time.tick = 400ms;
  desk.when("keys", [&] { desk.ignores = {"raise"}; });
  use("press_key", R"("keys": "a")");
  EXPECT_EQ(desk.events(), "raise todo; keys a; raise Inbox");
  desk.raise(mail);
  EXPECT_THAT(use("press_key", R"("keys": "a")"), StartsWith("blocked: The keyboard focus is in another"));
  EXPECT_EQ(desk.events(), "raise todo");
}

TEST_F(Pointing, TheUserGoesFirst) {
  desk.idle = 0s;
  time.tick = 2s;
  EXPECT_THAT(click_point(), StartsWith("user_active:"));
  EXPECT_EQ(desk.events(), "");
  desk.when(
      "idle", [&] { desk.idle = Desk::kLongAway; }, 2);
  click_point();
  EXPECT_EQ(desk.events(), "left 400,400");
}

TEST_F(Pointing, CallsTakeTurnsAtTheSeat) {
  const std::scoped_lock another_call(seat.turn);
  EXPECT_THAT(std::async(std::launch::async, [&] { return click_point(); }).get(), StartsWith("busy:"));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, InputWaitsWhileACardIsUp) {
  read();
  time.tick = 1ms;
  user.follows([](const gate::Card& /*card*/) {
    std::this_thread::sleep_for(50ms);
    return gate::Answer::deny;
  });
  // A card takes the focus just before the key would go out. Cards keep coming until one has been noticed.
  std::vector<std::future<api::Reply>> others;
  desk.when("exclusively", [&] {
    desk.raise(mail);
    const std::size_t shown = user.cards().size();
    others.push_back(start({.tool = "get_state", .arguments = json::object{{"app", "Mail"}}}));
    ASSERT_TRUE(fakes::eventually([&] { return user.cards().size() > shown; }));
  });
  desk.when("raise", [&] { desk.when("exclusively", [&] { EXPECT_TRUE(approvals.clear()); }); });
  use("press_key", R"("keys": "a")");
  EXPECT_EQ(desk.events(), "raise todo; keys a");
}

TEST_F(Pointing, APointMustBeTheAppsOwn) {
  EXPECT_THAT(click(R"("x": 1000, "y": 10)"),
              StartsWith("blocked: That point is outside the app's windows."));
  desk.grabs = {Device::pointer};
  EXPECT_THAT(click_point(), StartsWith("blocked: Another program holds the pointer."));
  desk.pop_up(mail.pid, {390, 390, 50, 50});
  EXPECT_THAT(click_point(), StartsWith("blocked: That point is under another window"));
  notes.area.x = -400;
  desk.declines = {"move"};
  EXPECT_THAT(click_point(), StartsWith("blocked: That point is off the screen."));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, AWindowComesOntoTheScreenForAClickAndGoesBack) {
  desk.move(notes.id, {-500, 0});
  desk.events();
  click_point();
  EXPECT_EQ(desk.events(), "move 400,0; left 300,400; move -400,0");
  click(R"("name": "Save", "count": 2)");
  EXPECT_EQ(desk.events(), "move 400,0; left 50,110 x2; move -400,0");
  EXPECT_THAT(click(R"("x": -10, "y": 10)"), StartsWith("blocked: That point is outside"));
  notes.area = notes.with_frame = {100, 100, 800, 1900};
  click(R"("x": 300, "y": 1000)");
  EXPECT_EQ(desk.events(), "move 0,-920; left 400,180; move 0,920");
  desk.when("left", [&] { desk.remove(notes); });
  click(R"("x": 300, "y": 1000)");
  EXPECT_EQ(desk.events(), "move 0,-920; left 400,180");
}

TEST_F(Pointing, AnAppThatTakesNoInputGetsNoMore) {
  desk.missed_syncs = 1;
  EXPECT_THAT(click_point(), StartsWith("unresponsive:"));
  EXPECT_EQ(desk.events(), "");
  desk.when("wheel_down", [&] { desk.missed_syncs = 2; });
  EXPECT_THAT(use("scroll", R"("dy": 300)"), StartsWith("unresponsive:"));
  EXPECT_EQ(desk.events(), "wheel_down 500,400 x20");
  desk.when("exclusively", [&] { desk.missed_syncs = 1; });
  EXPECT_THAT(use("drag", R"("name": "Save", "to_x": 300, "to_y": 300)"),
              StartsWith("unresponsive: The app stopped answering, so the drag went back"));
  EXPECT_EQ(desk.events(), "left 150,110");
}

TEST_F(Pointing, BorrowedKeysWaitForAnAppThatLags) {
  time.tick = 1s;
  desk.when("keys", [&] { desk.missed_syncs = 3; });
  EXPECT_THAT(use("press_key", R"("keys": "ж")"), EndsWith(R"(button "Save")"));
  EXPECT_LT(desk.missed_syncs, 0);
  desk.when("keys", [&] { desk.missed_syncs = 100; });
  EXPECT_EQ(use("press_key", R"("keys": "a")"), "(No change.)");
  desk.missed_syncs = 0;
  EXPECT_THAT(use("press_key", R"("keys": "ж")"), HasSubstr("characters may be missing or wrong"));
}

TEST_F(Pointing, ATerminalPaneGetsNoClick) {
  window.add(kTerminal, "Shell", {100, 350, 800, 350});
  EXPECT_THAT(click(R"("name": "Shell")"), StartsWith("blocked: That is a terminal"));
  EXPECT_THAT(click_point(), StartsWith("blocked: That point is in a terminal"));
  EXPECT_THAT(use("drag", R"("name": "Save", "to_x": 300, "to_y": 300)"),
              StartsWith("blocked: That point is in a terminal"));
  EXPECT_EQ(desk.events(), "");
  desk.pop_up(pid, {390, 390, 50, 50});
  click_point();
  EXPECT_EQ(desk.events(), "left 400,400");
}

TEST_F(Pointing, PointsArePixelsOfTheLastScreenshot) {
  notes.area = {0, 0, 3000, 1000};
  EXPECT_EQ(read(R"("capture": "image")"), "Screenshot: 1500 x 500 pixels");
  notes.area.x = 10;
  click_point();
  EXPECT_EQ(desk.events(), "left 611,601");
  notes.area.width = 900;
  EXPECT_THAT(click_point(), StartsWith("stale: The window of the last screenshot"));
}

TEST_F(Pointing, APopoverIsWhereItsPopupIs) {
  desk.declines = {"activate"};
  Widget& popover = window.add(kMenu, "", {100, 100, 200, 100}).with(&Element::overlay);
  popover.add(kMenuItem, "Save", {100, 100, 200, 20});
  Pane& popup = desk.pop_up(pid, {400, 300, 210, 110});
  popup.in_tree = false;
  click(R"("name": "Save")");
  popup.area = {90, 90, 230, 130};
  click(R"("name": "Save")");
  EXPECT_EQ(desk.events(), "left 505,315; left 200,110");
}

TEST_F(Pointing, AnIndexNeverHitsAnotherElement) {
  Widget& row = window.add(kList).add(kItem);
  Widget& label = row.add(kLabel, "Ann");
  row.add(kButton, "Delete");
  Pane& other = desk.open(pid, "other");
  other.root.add(kButton, "Close");
  EXPECT_THAT(read(), EndsWith(R"([1] button "Close")"));
  desk.remove(other);
  EXPECT_THAT(read(), EndsWith("[2] button \"Save\"\n[3] list\n [4] item \"Ann\"\n  [5] button \"Delete\""));
  label.name = "Bob";
  window.parts.pop_front();
  EXPECT_THAT(click(R"("index": 1)"), StartsWith("stale: That window has closed."));
  EXPECT_THAT(click(R"("index": 2)"), StartsWith("stale: Element [2] is gone."));
  EXPECT_THAT(click(R"("index": 5)"), StartsWith("stale: Element [5] has become something else."));
  EXPECT_THAT(click(R"("index": 6)"), StartsWith("stale: This session has no element [6]"));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, AnElementThatChangesAsTheAppComesForwardIsNotClicked) {
  desk.raise(mail);
  desk.when("raise", [&] { save.name = "Delete"; });
  EXPECT_THAT(click(R"("name": "Save", "count": 2)"),
              StartsWith(R"(stale: The button "Save" has become something else.)"));
  EXPECT_EQ(desk.events(), "raise todo; raise Inbox");
}

TEST_F(Pointing, ANameMustMeanOneElement) {
  window.add(kCheckBox, "Save");
  window.add(kButton, "Open…");
  EXPECT_THAT(
      click(R"("name": "save")"),
      StartsWith("invalid_params: 2 elements have that name: [1] button \"Save\", [2] check box \"Save\"."));
  EXPECT_THAT(
      click(R"("name": "Save", "role": "link")"),
      StartsWith(R"(not_found: No link is named "Save" in the window "todo". It has: [1] button "Save", )"));
  EXPECT_THAT(click(R"("name": "Save", "role": "Checkbox")"), HasSubstr(R"(check box "Save" checked)"));
  click(R"("name": "open")");
  EXPECT_EQ(desk.events(), "activate Save; activate Open…");
}

TEST_F(Pointing, WhatAUserCouldNotClickIsRefused) {
  window.add(kMenu, "File").add(kMenuItem, "Quit").hidden();
  EXPECT_THAT(click(R"("name": "Quit", "count": 2)"),
              StartsWith(R"(failed: The menu item "Quit" is in a closed)"));
  save.disabled = true;
  read();
  EXPECT_THAT(click(R"("index": 1)"), StartsWith(R"(failed: The button "Save" is disabled.)"));
  open_dialog("Sure?");
  EXPECT_THAT(click(R"("index": 2)"), StartsWith(R"(blocked: The dialog "Sure?" is in the way.)"));
  desk.panes.front().owner = 0;
  EXPECT_THAT(click(R"("index": 2)"), StartsWith(R"(blocked: The dialog "Sure?" is in the way.)"));
  desk.secret_copied = true;
  EXPECT_THAT(click_point(), StartsWith("blocked: The clipboard holds a password."));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, ATabIsChosenWhereItCannotBeActivated) {
  desk.declines = {"activate"};
  window.add(kList).add(kTab, "Fonts");
  EXPECT_THAT(click(R"("name": "Fonts")"), EndsWith(R"(tab "Fonts" selected)"));
}

TEST_F(Pointing, TheToolkitScrollsToAnElementWhereItCan) {
  window.add(kDocument, "", notes.area).add(kButton, "Far", {100, 600, 100, 20}).hidden();
  click(R"("name": "Far", "count": 2)");
  EXPECT_EQ(desk.events(), "scroll_into_view Far; left 150,610 x2");
}

TEST_F(Pointing, TheWheelLearnsHowFarANotchMoves) {
  Widget& row = add_far_row({100, 1390, 800, 20});
  desk.when("wheel_down", [&] {
    row.bounds.y -= 50;
    row.showing = notes.area.contains(row.bounds.centre());
  });
  click(R"("name": "Far")");
  EXPECT_EQ(desk.events(), "wheel_down 500,400 x20; left 500,400");
}

TEST_F(Pointing, ARowWithNoPlaceIsSoughtByTheOrderOfTheTree) {
  Widget& row = add_far_row({});
  Widget& list = window.parts.front();
  list.add(kItem, "Near");
  const auto show = [&] { row.with(&Element::showing).bounds = {100, 100, 800, 20}; };
  desk.when("wheel_up", show);
  click(R"("name": "Far")");
  EXPECT_EQ(desk.events(), "wheel_up 500,400 x3; left 500,110");
  row.hidden().bounds = {};
  list.parts.reverse();
  desk.when("wheel_down", show);
  click(R"("name": "Far")");
  EXPECT_EQ(desk.events(), "wheel_down 500,400 x3; left 500,110");
}

TEST_F(Pointing, ScrollingThatLeadsNowhereStops) {
  add_far_row({-300, 100, 100, 20});
  EXPECT_THAT(click(R"("name": "Far")"),
              StartsWith(R"(failed: The item "Far" could not be brought into view.)"));
  EXPECT_EQ(desk.events(), "wheel_left 500,400 x5");
}

TEST_F(Pointing, ScrollingGoesToTheTargetOrElseTheLargestView) {
  use("scroll", R"("dy": 100, "dx": -1)");
  EXPECT_EQ(desk.events(), "wheel_down 500,400 x34; wheel_left 500,400");
  use("scroll", R"("dy": -4, "name": "Save")");
  EXPECT_EQ(desk.events(), "wheel_up 150,110 x2");
  window.add(kPanel, "", {100, 200, 200, 200}).with(&Element::scrolls).add(kList);
  use("scroll", R"("dy": 3)");
  EXPECT_EQ(desk.events(), "wheel_down 200,300");
  // At the edges, where no slider passes under the pointer.
  window.add(kDocument, "", {300, 200, 600, 400}).with(&Element::scrolls);
  use("scroll", R"("dy": 3, "dx": 3)");
  EXPECT_EQ(desk.events(), "wheel_down 896,400; wheel_right 600,596");
}

TEST_F(Pointing, ADragEndsInTheAppOrWhereItBegan) {
  const std::string_view drag = R"("name": "Save", "to_x": 300, "to_y": 300)";
  use("drag", drag);
  EXPECT_EQ(desk.events(), "drag 150,110 to 400,400");
  desk.when(
      "exclusively",
      [&] {
        desk.pop_up(mail.pid, {390, 390, 50, 50});
      },
      2);
  EXPECT_THAT(use("drag", drag), StartsWith("blocked: Another window came over the place to drop at"));
  EXPECT_EQ(desk.events(), "left 150,110");
  Widget& bin = window.add(kButton, "Bin", {100, 600, 100, 20});
  save.hidden();
  desk.when("scroll_into_view Save", [&] { bin.hidden(); });
  EXPECT_THAT(use("drag", R"("name": "Save", "to_name": "Bin")"),
              StartsWith("failed: The drag's two ends are not in view together."));
}

TEST_F(Pointing, TheCardShowsEachActionAndTheLogNoText) {
  window.add(kText);
  read();
  desk.publishers["/bin/Notes"] = "Nobody";
  user.answers(gate::Answer::deny);
  batch(R"({"action": "click", "index": 1}, {"action": "click", "x": 1, "y": 2, "count": 2},
           {"action": "click", "name": "A", "button": "right", "modifiers": ["ctrl", "shift"]},
           {"action": "click", "name": "A", "role": "tab", "button": "middle"},
           {"action": "set_value", "index": 2, "value": true}, {"action": "press_key", "keys": "ctrl+s"},
           {"action": "scroll", "dy": 1}, {"action": "drag", "index": 1, "to_index": 2},
           {"action": "wait_for", "text": "Busy", "gone": true}, {"action": "type", "text": ")" +
        std::string(201, 'x') + "\"}");
  const gate::Card card = user.cards().at(1);
  std::vector<std::string> shown;
  std::ranges::transform(card.notice.details, std::back_inserter(shown), &gate::Notice::Detail::text);
  EXPECT_THAT(shown,
              testing::ElementsAre("Click button “Save”", "Click the point (1, 2) 2 times",
                                   "Right-click the element “A” with ctrl+shift", "Middle-click tab “A”",
                                   "Set an unnamed text to “true”", "Press ctrl+s", "Scroll in the app",
                                   "Drag button “Save” to an unnamed text", "Wait for “Busy” to go",
                                   EndsWith("x…” (201 characters) in the app")));
  EXPECT_EQ(to_text(log.lines().back().at("details")), R"({"actions":10,"text_length":205})");
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, ABatchIsUnderTheTightestRuleOfItsTools) {
  const std::string actions = R"({"action": "click", "name": "Save"}, {"action": "press_key", "keys": "f5"})";
  controls.apply(gate::change::SetRule{"click", gate::Rule::allow}, gate::Proof::person);
  controls.apply(gate::change::SetRule{"press_key", gate::Rule::deny}, gate::Proof::person);
  EXPECT_THAT(batch(actions), StartsWith("denied: The tool's rule is deny."));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Pointing, ABatchIsCheckedWholeAndStopsAtItsFirstFailure) {
  desk.global_shortcut = "<ctrl+f9>";
  EXPECT_THAT(batch(R"({"action": "click", "name": "Save"}, {"action": "press_key", "keys": "ctrl+f9"})"),
              StartsWith("blocked: Action 2: That shortcut belongs to the desktop"));
  EXPECT_EQ(desk.events(), "");
  EXPECT_THAT(batch(R"({"action": "click", "name": "Save"}, {"action": "click", "name": "Nope"},
                       {"action": "click", "name": "Save"})"),
              AllOf(StartsWith("not_found: Action 2 (click) failed: No element"),
                    HasSubstr("1 of 3 actions were done. Part of it was done")));
  EXPECT_EQ(desk.events(), "activate Save");
}

TEST_F(Pointing, ABatchPrefersTheDialogThatItOpensToAClosedMenu) {
  time.tick = 1ms;
  window.add(kMenu, "File").add(kMenuItem, "Close").hidden();
  save.on_click = [&] {
    desk.when(
        "read",
        [&] {
          desk.when("read", [] {});
          open_dialog("Saved").root.add(kButton, "Close").on_click = [&] { desk.panes.clear(); };
        },
        10);
  };
  EXPECT_EQ(batch(R"({"action": "click", "name": "Save"}, {"action": "click", "name": "Close"},
                     {"action": "wait_for", "text": "Saved", "gone": true})"),
            "Did all 3 actions.\nDone. The app has no window any more.");
}

TEST_F(Pointing, ALongWaitGivesTheFocusBack) {
  desk.raise(mail);
  desk.when("raise Inbox", [&] { window.add(kLabel, "Finished"); });
  EXPECT_THAT(batch(R"({"action": "press_key", "keys": "f5"}, {"action": "wait_for", "text": "Finished"})"),
              StartsWith("Did all 2 actions."));
}

TEST_F(Pointing, TroubleAfterAClickNeverHidesThatItWasSent) {
  desk.when("activate", freeze);
  EXPECT_THAT(click(R"("name": "Save")"),
              AllOf(StartsWith("unresponsive:"), HasSubstr("may or may not have")));
  desk.when("activate", [&] { desk.when("read", freeze); });
  EXPECT_THAT(click(R"("name": "Save")"), StartsWith("Done. The app is busy"));
  desk.when("read", [] {});
  desk.when("left", [&] { desk.display_is_gone = true; });
  EXPECT_THAT(click_point(), StartsWith("no_display: The display is gone. Part of it was done"));
}

TEST_F(Pointing, TheWheelTurnsOverTheListThatHoldsTheRow) {
  add_far_row({100, 1390, 200, 20});
  window.parts.front().bounds.width = 200;
  window.add(kDocument, "", {300, 100, 600, 600});
  click(R"("name": "Far")");
  EXPECT_THAT(desk.events(), StartsWith("wheel_down 200,400"));
}

TEST_F(Pointing, TheFocusGoesBackAfterKeysInADialogThatTookIt) {
  desk.raise(mail);
  save.on_click = [&] { open_dialog("Save as"); };
  batch(R"({"action": "click", "name": "Save"}, {"action": "press_key", "keys": "a"})");
  EXPECT_EQ(desk.events(), "activate Save; keys a; raise Inbox");
}

TEST_F(Pointing, TheCardTellsTheButtonAndTheCount) {
  click(R"("name": "Save", "button": "right", "count": 3)");
  EXPECT_EQ(user.cards().at(0).notice.details.at(0).text, "Right-click the element “Save” 3 times");
}

}  // namespace
}  // namespace deskgate::apps::fake
