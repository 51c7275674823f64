// type, press_key and set_value.
#include "fakes/desktop.h"

namespace deskgate::apps::fake {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

struct Typing : Office {
  Widget& title = window.add(kText, "Title", {100, 100, 200, 20});

  // Into the element of that name, or else the focused one.
  std::string type(const std::string& text, const std::string& name = "") {
    return use("type", fmt::format(R"("text": {}{})", to_text(json::string_view(text)),
                                   name.empty() ? "" : fmt::format(R"(, "name": "{}")", name)));
  }

  std::string set(const std::string& name, const std::string& value) {
    return use("set_value",
               fmt::format(R"("name": "{}", "value": {})", name, to_text(json::string_view(value))));
  }
};

TEST_F(Typing, TextGoesInAtTheCaretWithoutTakingTheFocus) {
  desk.raise(mail);
  title.value = "ad";
  title.selection_start = title.selection_end = 1;
  EXPECT_EQ(type("bc", "Title"), R"([1] text "Title" = "abcd")");
  type("ü");
  EXPECT_EQ(title.value, "abcüd");
  EXPECT_EQ(desk.events(), "insert_text Title x2");
}

TEST_F(Typing, KeysFollowTheFieldThatWasWrittenTo) {
  type("a", "Title");
  use("press_key", R"("keys": "b c")");
  EXPECT_EQ(title.value, "abc");
  EXPECT_EQ(desk.events(), "insert_text Title; focus Title; keys b; keys c");
}

TEST_F(Typing, KeysThatOnlyEditGoOutTogetherUnlessATerminalIsNear) {
  desk.focus(title);
  use("press_key", R"("keys": "left shift+left delete return up")");
  EXPECT_EQ(desk.events(), "keys <left><shift+left><delete>; keys <return>; keys <up>");
  window.add(kTerminal);
  use("press_key", R"("keys": "left left")");
  EXPECT_EQ(desk.events(), "keys <left> x2");
}

TEST_F(Typing, TextGoesToTheFocusedFieldAndNotTheFirst) {
  Widget& body = window.add(kTab, "Page").with(&Element::focused).add(kText, "Body").with(&Element::focused);
  desk.raise(mail);
  type("hi");
  EXPECT_EQ(body.value, "hi");
  EXPECT_EQ(desk.events(), "raise todo; insert_text Body; raise Inbox");
}

TEST_F(Typing, WhereTheTreeCannotAFieldIsClickedAndTypedInto) {
  desk.declines = {"insert_text", "focus"};
  title.holding("Re: ");
  type("Grüße", "Title");
  EXPECT_EQ(title.value, "Re: Grüße");
  EXPECT_EQ(desk.events(), "left 200,110; keys Grüße");
}

TEST_F(Typing, TabAndReturnMoveOnToTheNextField) {
  Widget& city = window.add(kText, "City");
  desk.when("keys <tab>", [&] { desk.focus(city); });
  type("\r\nAnn\tOslo\n", "Title");
  EXPECT_EQ(title.value, "Ann");
  EXPECT_EQ(city.value, "Oslo");
  EXPECT_EQ(desk.events(),
            "focus Title; keys <return>; insert_text Title; keys <tab>; insert_text City; keys <return>");
}

TEST_F(Typing, ATextAreaTakesItsLinesInOnePiece) {
  title.multi_line = true;
  type("a\n\tb", "Title");
  EXPECT_EQ(title.value, "a\n\tb");
  EXPECT_EQ(desk.events(), "insert_text Title");
  desk.declines = {"insert_text"};
  type("c\td", "Title");
  EXPECT_EQ(desk.events(), "focus Title; keys c; keys <tab>; keys d");
}

TEST_F(Typing, TextThatDoesNotLandIsAFailure) {
  desk.ignores = {"insert_text", "focus"};
  title.holding("hello");
  EXPECT_THAT(type("hello", "Title"), StartsWith(R"(failed: The text "Title" did not take the text)"));
  desk.declines = {"insert_text"};
  EXPECT_THAT(type("x", "Title"), StartsWith(R"(failed: The text "Title" did not take the focus)"));
  EXPECT_EQ(desk.events(), "insert_text Title; focus Title");
}

TEST_F(Typing, WhatTakesNoTextGetsNoKeys) {
  title.editable = false;
  window.add(kButton, "Delete").with(&Element::focused);
  window.add(kSlider, "Size");
  desk.declines = {"focus"};
  EXPECT_THAT(type("a b", "Title"), StartsWith(R"(failed: The text "Title" is read-only.)"));
  EXPECT_THAT(type("a b"), StartsWith(R"(failed: The focus is on the button "Delete")"));
  EXPECT_THAT(type("a b", "Size"),
              StartsWith(R"(unsupported: The slider "Size" cannot be given the focus.)"));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Typing, KeysOutsideAFieldAreReadBackOrSaidNotToBe) {
  window.add(kList).add(kCell, "A1");
  EXPECT_THAT(type("12", "A1"), EndsWith("so they could not be read back.)"));
  desk.when("keys", [&] { desk.focus(title.holding("34")); });
  EXPECT_EQ(type("34", "A1"), "~ [1] text \"Title\" = \"34\" focused\n~  [3] cell \"A1\"");
  EXPECT_EQ(desk.events(), "focus A1; keys 12; keys 34");
}

TEST_F(Typing, TypingStopsWhenTheFocusLeaves) {
  desk.when(
      "keys", [&] { desk.raise(mail); }, 2);
  EXPECT_THAT(type(std::string(30, 'a')),
              StartsWith("blocked: The keyboard focus is in another window. The last 10 of 30 keys were "
                         "not sent. Part of it was done"));
  EXPECT_EQ(desk.events(), "keys aaaaaaaaaaaaaaaa; keys aaaa");
}

TEST_F(Typing, NoKeyGoesToAScreenLockOrATerminal) {
  desk.grabs = {Device::keyboard};
  EXPECT_THAT(type("ls"),
              StartsWith("blocked: Another program, such as the screen lock, holds the keyboard."));
  desk.grabs = {};
  Widget& terminal = window.add(kTerminal);
  EXPECT_THAT(type("ls"), StartsWith("blocked: The focus may be in a terminal"));
  terminal.focused = true;
  EXPECT_THAT(use("press_key", R"("keys": "l s")"), StartsWith("blocked: The focus may be in a terminal"));
  desk.toolkits.erase(pid);
  desk.terminal_hosts = {pid};
  EXPECT_THAT(type("ls"), StartsWith("blocked: This window may be a terminal"));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Typing, APasswordIsWrittenButNeverTold) {
  Widget& secret = window.add(kPassword, "Password");
  EXPECT_THAT(set("Password", "hunter"),
              EndsWith(R"x([2] password "Password" = (6 characters, not shown))x"));
  EXPECT_THAT(type("2", "Password"), EndsWith("= (7 characters, not shown)"));
  EXPECT_EQ(secret.value, "hunter2");
}

TEST_F(Typing, ARunOfFieldsSharesOneLookWhileEachIsAsItWas) {
  Widget& city = window.add(kText, "City");
  read();
  int reads = 0;
  desk.when("read", [&] { ++reads; });
  const auto fill = [&](std::string_view second) {
    reads = 0;
    return batch(fmt::format(R"({{"action": "set_value", "index": 1, "value": "a"}},
                                {{"action": "set_value", {}, "value": "b"}})",
                             second));
  };
  for (const char* second : {R"("index": 2)", R"("name": "City")"}) {
    EXPECT_THAT(fill(second), StartsWith("Did all 2 actions."));
    // One to find the fields, and one for the diff.
    EXPECT_EQ(reads, 2);
  }
  desk.when("set_text Title", [&] { city.name = "Password"; });
  EXPECT_THAT(fill(R"("index": 2)"), StartsWith("stale: Action 2"));
  desk.when("set_text Title", [&] { open_dialog("Sure?"); });
  EXPECT_THAT(fill(R"("name": "Password")"), StartsWith("not_found: Action 2"));
}

TEST_F(Typing, SettingTextReplacesAllOfIt) {
  title.holding("old");
  window.add(kSlider);
  window.add(kButton, "Title");
  set("Title", "new");
  EXPECT_EQ(title.value, "new");
  desk.declines = {"set_text"};
  set("Title", "newer");
  EXPECT_EQ(title.value, "newer");
  set("Title", "");
  EXPECT_EQ(title.value, "");
  EXPECT_EQ(desk.events(), "set_text Title; focus Title; keys <ctrl+a>newer; keys <ctrl+a><backspace>");
}

TEST_F(Typing, ALabelThatIsForNothingStandsForTheControlBesideOrBelowIt) {
  window.add(kLabel, "Width:", {100, 200, 80, 20});
  window.add(kText, "", {400, 200, 80, 20});
  const Widget& beside = window.add(kText, "", {200, 195, 80, 30});
  window.add(kLabel, "Notes", {100, 300, 80, 20});
  window.add(kLabel, "Tags", {300, 300, 80, 20});
  const Widget& below = window.add(kText, "", {100, 325, 150, 20});
  window.add(kList, "", {185, 200, 10, 20});
  set("Width", "5");
  set("Notes", "none");
  EXPECT_EQ(beside.value + below.value, "5none");
  EXPECT_THAT(set("Tags", "x"), StartsWith(R"(unsupported: The label "Tags" has no value)"));
  EXPECT_THAT(set("Height", "5"), HasSubstr(R"(It has: [1] text "Title", [3] text, [4] text = "5", )"));
}

TEST_F(Typing, AValueThatDoesNotFitIsRefused) {
  window.add(kButton, "Save");
  desk.declines = {"set_text"};
  EXPECT_THAT(set("Title", "a\nb"), StartsWith(R"(invalid_params: The text "Title" holds one line only.)"));
  EXPECT_THAT(set("Title", "a\tb"), StartsWith(R"(unsupported: The text "Title" takes text by keys only)"));
  EXPECT_THAT(set("Save", "a"), StartsWith(R"(unsupported: The button "Save" has no value)"));
  EXPECT_EQ(desk.events(), "");
  desk.ignores = {"keys"};
  EXPECT_THAT(
      set("Title", "a"),
      StartsWith(R"(failed: The text "Title" did not take the text as it was given. It now holds "".)"));
}

TEST_F(Typing, ANumberIsReadBack) {
  Widget& size = window.add(kSlider, "Size");
  EXPECT_THAT(set("Size", " 12.50"), EndsWith(R"(slider "Size" = 12.5)"));
  EXPECT_THAT(set("Size", "500"), HasSubstr(R"(did not take that value. It is now slider "Size" = 100.)"));
  for (const char* value : {"12 pt", "inf", ""})
    EXPECT_THAT(set("Size", value), StartsWith(R"(invalid_params: The slider "Size" takes a number)"));
  size.editable = true;
  desk.events();
  desk.when("keys <tab>", [&] { size.holding("12,0 pt"); });
  EXPECT_THAT(set("Size", "12 pt"), HasSubstr(R"(= "12,0 pt")"));
  EXPECT_EQ(desk.events(), "set_text Size; focus Size; keys <tab>");
  desk.when("set_number", [&] { window.parts.clear(); });
  EXPECT_THAT(set("Size", "1"), HasSubstr("It is now gone."));
}

TEST_F(Typing, ACheckBoxIsClickedOnlyAsOftenAsNeeded) {
  Widget& bold = window.add(kCheckBox, "Bold");
  EXPECT_THAT(set("Bold", "maybe"),
              StartsWith(R"(invalid_params: The check box "Bold" takes true or false.)"));
  set("Bold", "Off");
  EXPECT_EQ(desk.events(), "");
  EXPECT_THAT(set("Bold", "true"), EndsWith("checked"));
  EXPECT_EQ(desk.events(), "activate Bold");
  bold.with(&Element::checked, false).mixed = true;
  EXPECT_EQ(set("Bold", "false"), R"(~ [2] check box "Bold")");
  EXPECT_EQ(desk.events(), "activate Bold x2");
}

TEST_F(Typing, AListsChoiceIsSelected) {
  Widget& list = window.add(kList, "Fonts");
  EXPECT_THAT(set("Fonts", "Sans"), HasSubstr("It has: none that it names, so"));
  list.add(kItem, "Sans");
  Widget& serif = list.add(kItem).add(kCell, "Serif").hidden();
  EXPECT_THAT(set("Fonts", "Mono"), HasSubstr(R"(has no choice "Mono". It has: "Sans", "Serif".)"));
  EXPECT_THAT(set("Fonts", " sans"), HasSubstr(R"(item "Sans" selected)"));
  desk.declines = {"choose"};
  serif.on_click = [&] { serif.selected = true; };
  EXPECT_THAT(set("Fonts", "Serif"), EndsWith("(No change.)"));
  EXPECT_EQ(desk.events(), "choose Sans; activate Serif");
}

TEST_F(Typing, AComboBoxIsSetWithoutOpeningIt) {
  Widget& combo = window.add(kCombo, "Colour").holding("Red");
  combo.add(kMenu).hidden().add(kMenuItem, "Blue").hidden();
  set("Colour", "Red");
  EXPECT_THAT(set("Colour", "Teal"),
              StartsWith(R"(not_found: The combo box "Colour" has no choice "Teal".)"));
  EXPECT_EQ(set("Colour", "blue"), R"(~ [2] combo box "Colour" = "Blue")");
  const Widget& entry = combo.add(kText, "Other");
  set("Colour", "Teal");
  EXPECT_EQ(entry.value, "Teal");
  EXPECT_EQ(desk.events(), "choose Blue; set_text Other");
}

TEST_F(Typing, AComboBoxThatHidesItsChoicesIsOpenedAndClosed) {
  Widget& combo = window.add(kCombo).holding("Red");
  combo.on_click = [&] {
    desk.pop_up(pid, {200, 200, 100, 100}).root.add(kItem, "Blue", {200, 200, 100, 20}).on_click = [&] {
      combo.value = "Blue";
      desk.panes.pop_front();
    };
  };
  desk.when("keys <escape>", [&] { desk.panes.pop_front(); });
  EXPECT_THAT(set("Red", "Teal"), HasSubstr(R"(The combo box has no choice "Teal". It has: "Blue".)"));
  EXPECT_THAT(set("Red", "Blue"), EndsWith(R"(combo box = "Blue")"));
  EXPECT_EQ(desk.events(), "activate ; keys <escape>; activate ; left 250,210");
}

TEST_F(Typing, AComboBoxThatTellsNoValueIsOpenedAgainToSeeIt) {
  bool is_chosen = false;
  window.add(kCombo, "Paper").on_click = [&] {
    Widget& item = desk.pop_up(pid, {200, 200, 100, 100}).root.add(kItem, "A5", {200, 200, 100, 20});
    item.with(&Element::selected, is_chosen).on_click = [&] { desk.panes.pop_front(); };
  };
  desk.when("keys <escape>", [&] { desk.panes.pop_front(); });
  EXPECT_THAT(set("Paper", "A5"), StartsWith(R"(failed: The combo box "Paper" did not take that value.)"));
  desk.when("left", [&] { is_chosen = true; });
  EXPECT_THAT(set("Paper", "A5"), EndsWith(R"(combo box "Paper")"));
}

TEST_F(Typing, ADatesPartsAreKnownByTheirGreatestValues) {
  Widget& date = window.add(kDate, "Due");
  EXPECT_THAT(set("Due", "14.3.2027"), StartsWith(R"(invalid_params: The date "Due" takes a date such as)"));
  EXPECT_THAT(set("Due", "2027-03-14"), StartsWith(R"(unsupported: The date "Due" is not a plain date.)"));
  date.add(kSlider, "Day").with(&Element::editable).maximum = 31;
  date.add(kSlider, "Month").with(&Element::editable).maximum = 12;
  date.add(kSlider, "Year").with(&Element::editable).maximum = 9'999;
  EXPECT_THAT(set("Due", "2027-03-14"),
              EndsWith("\"Day\" = 14 focused\n [4] slider \"Month\" = 03\n [5] slider \"Year\" = 2027"));
}

TEST_F(Typing, APartThatHidesItsGreatestValueShowsItOnEnd) {
  Widget& date = window.add(kDate, "Due");
  date.add(kSlider, "Month").with(&Element::editable).maximum = 12;
  Widget& day = date.add(kSlider, "Day").with(&Element::editable);
  Widget& year = date.add(kSlider, "Year").with(&Element::editable).holding("yyyy");
  year.maximum = 0;
  day.maximum = 0;
  desk.when("keys 2027", [&] { year.holding("2027"); });
  desk.when("keys <end>", [&] { day.holding("31").selection_start = 0; });
  set("Due", "2027-03-14");
  EXPECT_EQ(day.value, "14");
  EXPECT_THAT(desk.events(), StartsWith("focus Day; keys <backspace>; keys <end>; "));
}

TEST_F(Typing, ASpreadsheetsCellIsSetByItsAddress) {
  Widget& cell = window.add(kList, "Sheet").with(&Element::sheet).add(kCell, "B7");
  cell.listed = false;
  EXPECT_THAT(set("B7", "1\t2"), StartsWith("invalid_params: A cell takes one line with no tab."));
  EXPECT_THAT(set("B7", "5"), StartsWith(R"(failed: The cell "B7" did not take that value.)"));
  desk.when("keys", [&] {
    cell.holding("3").formula = "=SUM(A1:A2)";
    cell.listed = true;
  });
  EXPECT_THAT(set("b7", "=sum(a1:a2)"), HasSubstr(R"(cell "B7" = "3")"));
  desk.when("keys", [&] { cell.holding("").formula = ""; });
  EXPECT_THAT(set("B7", ""), EndsWith(R"(cell "B7" focused)"));
  EXPECT_EQ(desk.events(),
            "focus B7; keys 5<delete><return>; keys =sum(a1:a2)<delete><return>; "
            "keys x<backspace><delete><return>");
}

TEST_F(Typing, ATablesCellIsEditedAndItsRowKeepsItsIndexes) {
  Widget& row = window.add(kList).add(kItem);
  Widget& cell = row.add(kCell, "Ann");
  row.add(kButton, "Delete");
  EXPECT_THAT(read(), EndsWith(R"([5] button "Delete")"));
  EXPECT_THAT(set("Ann", "Bob"), StartsWith(R"(unsupported: The cell "Ann" did not open for editing.)"));
  desk.when("keys <f2>", [&] { desk.focus(title.holding(cell.name)); });
  desk.when("keys <ctrl+a>Bob<delete><return>", [&] { cell.name = title.value; });
  EXPECT_THAT(set("Ann", "Bob"), HasSubstr(R"([4] cell "Bob")"));
  use("click", R"("index": 5)");
  EXPECT_THAT(desk.events(), EndsWith("activate Delete"));
}

TEST_F(Typing, AFieldInARowKeepsItsIndexThroughAnEdit) {
  Widget& row = window.add(kList).add(kItem, "Row");
  Widget& echo = row.add(kLabel, "0 left");
  row.add(kText, "Count");
  desk.when("set_text", [&] { echo.name = "5 left"; });
  EXPECT_THAT(read(), EndsWith(R"([5] text "Count")"));
  EXPECT_THAT(set("Count", "5"), EndsWith(R"([5] text "Count" = "5")"));
}

TEST_F(Typing, ACellsOldContentIsNotTakenForTheNew) {
  Widget& cell = window.add(kList, "Sheet").with(&Element::sheet).add(kCell, "B7").holding("10000000");
  EXPECT_THAT(set("B7", "10000005"), StartsWith("failed:"));
  cell.formula = "=A1";
  EXPECT_THAT(set("B7", "=A1+B1"), StartsWith("failed:"));
}

TEST_F(Typing, TextThatWasThereAlreadyHasNotLanded) {
  Widget& secret = window.add(kPassword, "PIN").holding("1234");
  desk.when("insert_text PIN", [&] { secret.value.resize(5); });
  EXPECT_THAT(type("56", "PIN"), StartsWith("failed:"));
  desk.ignores = {"insert_text"};
  title.holding("hello you").selection_start = 6;
  EXPECT_THAT(type("hello", "Title"), StartsWith("failed:"));
}

TEST_F(Typing, NoKeyGoesToAnotherWindowOfTheApp) {
  desk.when("exclusively", [&] { desk.open(pid, "other"); });
  EXPECT_THAT(use("press_key", R"("keys": "a")"), StartsWith("blocked:"));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Typing, ADayThatDoesNotExistIsRefusedUntyped) {
  Widget& date = window.add(kDate, "Due");
  for (const double most : {31, 12, 9'999}) date.add(kSlider).with(&Element::editable).maximum = most;
  EXPECT_THAT(set("Due", "2027-02-30"), StartsWith("invalid_params:"));
  EXPECT_EQ(desk.events(), "");
}

}  // namespace
}  // namespace deskgate::apps::fake
