// list_apps, start_app, get_state and wait_for.
#include <fstream>

#include "fakes/desktop.h"

namespace deskgate::apps::fake {
namespace {

using fakes::text_of;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Finding : Office {
  std::string read_app(const std::string& name) {
    return text_of(call("get_state", to_text(json::object{{"app", name}})));
  }

  Launcher& install(const std::string& name) {
    const Identity app = Desk::app_called(name);
    return desk.installed.emplace_back(Launcher{.id = app.id, .name = name, .takes_files = true, .app = app});
  }

  std::string start_paint(const json::array& files = {}) {
    return text_of(call("start_app", to_text(json::object{{"app", "paint"}, {"files", files}})));
  }

  Pane& open_paint() { return desk.open(desk.run(Desk::app_called("Paint")), "Canvas"); }
};

TEST_F(Finding, ListsWhatIsOfferedWithoutTitlesOrACard) {
  desk.open(desk.run({.id = "xterm"}), "bash");
  desk.open(999, "A process that is closed to inspection");
  desk.run(Desk::app_called("Windowless"));
  denied = {"mail"};
  install("Notes");
  install("Paint");
  install("Tweaks").categories = {"Settings"};
  const std::string running =
      R"({"apps":[{"id":"org.example.Notes","name":"Notes","pid":101,"running":true})";
  EXPECT_EQ(text_of(call("list_apps")), running + "]}");
  EXPECT_EQ(text_of(call("list_apps", R"({"installed": true})")),
            running + R"(,{"id":"org.example.Paint","name":"Paint","pid":null,"running":false}]})");
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Finding, AnAppGoesByIdNameProgramOrPid) {
  for (const char* name : {"org.example.notes", "NOTES", "notes-bin", "101"})
    EXPECT_THAT(read_app(name), StartsWith("App: Notes (org.example.Notes)\n")) << name;
  EXPECT_THAT(read_app("todo"), StartsWith("not_found: No running app is called `todo`."));
  EXPECT_THAT(read_app("xterm"), StartsWith("blocked: xterm is a terminal"));
}

TEST_F(Finding, AnUpgradedAppIsOneAppButALookAlikeIsAnother) {
  Identity twin = Desk::app_called("Notes");
  twin.source = "/tmp/notes";
  desk.open(desk.run(twin), "draft");
  EXPECT_THAT(read(), HasSubstr("Window: \"draft\"\nOther windows: \"todo\""));
  desk.publishers[twin.source] = "Nobody";
  EXPECT_THAT(read(), StartsWith("invalid_params: `Notes` could be any of: org.example.Notes (pid 102), "
                                 "org.example.Notes (pid 101)."));
}

TEST_F(Finding, TheCardSaysWhoAndWhat) {
  desk.identities[pid].categories = {"IDE"};
  user.answers(gate::Answer::deny);
  EXPECT_THAT(read(R"("capture": "image")"), StartsWith("denied:"));
  const gate::Notice notice = user.cards().at(0).notice;
  EXPECT_EQ(notice.title, "Use Notes");
  EXPECT_THAT(notice.facts, testing::Contains(gate::Notice::Fact{"Publisher", "Debian"}));
  EXPECT_EQ(notice.details.at(0).text, "Take a screenshot of its window");
  EXPECT_THAT(notice.warnings, ElementsAre("This app can run commands."));
  EXPECT_TRUE(desk.last_shot.windows.empty());
}

TEST_F(Finding, AnAppThatIsReplacedUnderTheCardIsNotRead) {
  user.follows([&](const gate::Card& card) {
    desk.identities[pid].source = "/bin/other";
    return allow(card);
  });
  EXPECT_THAT(read(), StartsWith("stale: Notes ended while the card was open."));
}

TEST_F(Finding, ATreeMayComeThroughAnotherProcess) {
  window.add(kButton, "Save");
  const Pid proxy = desk.run(Desk::app_called("Notes"));
  desk.toolkits[proxy] = desk.toolkits.at(pid);
  desk.toolkits.erase(pid);
  EXPECT_EQ(read(), R"([1] button "Save")");
}

TEST_F(Finding, OnlyThePortalsFileChooserCountsAsTheApps) {
  const Pid portal = desk.run({.id = "portal", .program = "xdg-desktop-portal-gtk"});
  desk.open(portal, "Share the screen?", {0, 0, 200, 100}).owner = notes.id;
  Pane& chooser = desk.open(portal, "Open", {200, 200, 500, 300});
  chooser.owner = notes.id;
  chooser.file_chooser = true;
  chooser.root.add(kButton, "Cancel");
  EXPECT_THAT(read(), EndsWith("Window: \"Open\"\nOther windows: \"todo\"\n[1] button \"Cancel\""));
  chooser.owner = mail.id;
  EXPECT_THAT(read(), StartsWith("(No elements."));
  chooser.owner = notes.id;
  desk.identities[portal].program = "other";
  EXPECT_THAT(read(), StartsWith("(No elements."));
}

TEST_F(Finding, StartingReturnsWhatTheWindowShows) {
  install("Paint");
  desk.when("launch", [&] { open_paint().root.add(kButton, "Brush"); });
  const std::string shown = "App: Paint (org.example.Paint)\nWindow: \"Canvas\"\n[1] button \"Brush\"";
  EXPECT_EQ(start_paint(), shown);
  EXPECT_EQ(user.cards().at(0).notice.details.at(0).text, "Start Paint");
  EXPECT_EQ(start_paint(), shown);
  EXPECT_EQ(desk.events(), "launch org.example.Paint()");
  desk.when("read", freeze);
  EXPECT_THAT(start_paint(), StartsWith("Started. The app is busy."));
}

TEST_F(Finding, ASplashScreenIsNotTheAppsWindow) {
  install("Paint");
  desk.when("launch", [&] { open_paint().title = ""; });
  EXPECT_THAT(start_paint(),
              AllOf(StartsWith("timeout: Paint was started, but"), HasSubstr("Part of it was done")));
}

TEST_F(Finding, AnAppThatEndsAtOnceIsNotWaitedFor) {
  install("Paint");
  desk.exit_status = 127;
  EXPECT_THAT(start_paint(), StartsWith("failed: Paint ended with status 127 before it showed a window."));
}

TEST_F(Finding, WhatAnotherPublisherStartsIsNotRead) {
  install("Paint").app.source = "/bin/wrapper";
  desk.publishers["/bin/Paint"] = "Nobody";
  desk.when("launch", [&] { open_paint(); });
  EXPECT_EQ(start_paint(), "Started Paint (org.example.Paint). Read it with get_state.");
}

TEST_F(Finding, ALauncherMustBeOneAndOffered) {
  EXPECT_THAT(start_paint(), StartsWith("not_found: No installed app is called `paint`."));
  EXPECT_THAT(text_of(call("start_app", R"({"app": "kitty"})")), StartsWith("blocked:"));
  install("Paint").categories = {"Settings"};
  EXPECT_THAT(text_of(call("start_app", R"({"app": "paint-bin"})")),
              StartsWith("blocked: Paint is a part of the system's settings"));
  install("Paint").id = "paint2";
  EXPECT_THAT(start_paint(),
              StartsWith("invalid_params: `paint` could be any of: org.example.Paint, paint2."));
  EXPECT_EQ(desk.events(), "");
}

TEST_F(Finding, OpeningFilesAsksEachTimeAboutTheRealFile) {
  const fakes::Folder folder;
  const std::string link = folder.path / "link";
  const std::string real = std::filesystem::canonical(folder.path) / "cat.png";
  std::ofstream(real) << "cat";
  std::filesystem::create_symlink(real, link);
  Launcher& paint = install("Paint");
  desk.when("launch", [&] { open_paint(); });

  EXPECT_EQ(start_paint({link.c_str()}), "Started Paint (org.example.Paint). Read it with get_state.");
  EXPECT_EQ(desk.events(), "launch org.example.Paint(" + real + ")");
  EXPECT_EQ(user.cards().at(0).notice.title, "Open 1 file in Paint");
  EXPECT_EQ(user.cards().at(0).notice.details.at(0).text, real);

  user.follows([&](const gate::Card& card) {
    std::filesystem::remove(link);
    std::ofstream(link) << "dog";
    return allow(card);
  });
  EXPECT_THAT(start_paint({link.c_str()}), StartsWith("stale: The app or one of the files changed"));
  EXPECT_THAT(start_paint({"cat.png"}), StartsWith("invalid_params: `cat.png` is not an absolute path."));
  EXPECT_THAT(start_paint({(real + "2").c_str()}),
              AllOf(StartsWith("not_found:"), HasSubstr("No such file")));
  paint.takes_files = false;
  EXPECT_THAT(start_paint({real.c_str()}), StartsWith("unsupported: Paint does not open files"));
  EXPECT_EQ(desk.events(), "");
}

struct Looking : Office {
  void add_buttons(Widget& holder, int count) {
    for (int number = 1; number <= count; ++number) holder.add(kButton, fmt::format("B{}", number));
  }
};

TEST_F(Looking, EachElementIsALineWithItsStates) {
  window.add(kText, "Search").holding("say \"hi\"\n").with(&Element::focused);
  window.add(kCheckBox, "Case").with(&Element::checked).with(&Element::disabled);
  window.add(kSlider, "Size").holding("12");
  window.add(kText, "Log").holding("tail").with(&Element::editable, false).full_length = 9'000;
  window.add(kList).add(kItem, "Home").with(&Element::selected).with(&Element::collapsed);
  window.add(kTerminal);
  EXPECT_EQ(read(), R"([1] text "Search" = "say \"hi\"\n" focused
[2] check box "Case" checked disabled
[3] slider "Size" = 12
[4] text "Log" = "tail" (part of 9000 characters, from 0; all: true gives the rest) read-only
[5] list
 [6] item "Home" selected collapsed
[7] terminal (never offered))");
}

TEST_F(Looking, NothingIsSaidTwice) {
  Widget& form = window.add(kPanel);
  form.add(kSeparator);
  form.add(kLabel, "Name:").add(kButton, "Help");
  form.add(kLabel, "City:");
  form.add(kText, "City");
  form.add(kButton).add(kPanel).add(kLabel, "Save");
  form.add(kPanel, "Volume").add(kSlider);
  form.add(kCombo).add(kButton).add(kLabel, "Red");
  form.add(kDate, "Due").add(kLabel, "/");
  form.add(kMenu).add(kMenuItem, "Quit");
  form.add(kButton, "More");
  form.add(kLabel, "More…").add(kButton, "Inside");
  EXPECT_EQ(read(), R"([1] label "Name:"
 [2] button "Help"
[3] text "City"
[4] button "Save"
[5] slider "Volume"
[6] combo box = "Red"
[7] date "Due"
[8] menu item "Quit"
[9] button "More"
[10] button "Inside")");
}

TEST_F(Looking, WhatIsOutOfSightIsCountedAndCanBeAskedFor) {
  window.add(kMenu, "File").add(kMenuItem, "Export").hidden();
  window.add(kButton, "Export all").hidden();
  EXPECT_EQ(read(), "[1] menu \"File\"\n(2 elements or more off screen. Scroll, or use all or query.)");
  EXPECT_EQ(read(R"("all": true)"), "[1] menu \"File\"\n[2] button \"Export all\"");
  EXPECT_EQ(read(R"("query": "EXPORT")"),
            "[3] menu item \"Export\" in a closed menu\n[2] button \"Export all\" off screen");
  EXPECT_EQ(read(R"("root": 1)"), "[1] menu \"File\"\n [3] menu item \"Export\"");
  desk.toolkits.at(pid)->over_limit = 5;
  EXPECT_THAT(read(R"("query": "import")"), StartsWith("(Nothing matches.)\n(5 elements not read:"));
  window.parts.clear();
  EXPECT_THAT(read(R"("root": 1)"), StartsWith("stale: Element [1] is gone."));
}

TEST_F(Looking, AQueryGivesTheSurroundingsOfAMatchInALongText) {
  window.add(kText).holding(std::string(5'000, 'a') + "Needle" + std::string(5'000, 'z'));
  EXPECT_EQ(read(R"("query": "needle")"),
            fmt::format("[1] text = \"…{}Needle{}…\"", std::string(200, 'a'), std::string(200, 'z')));
}

TEST_F(Looking, AnEmptyCellIsReadByItsAddress) {
  window.add(kList, "Sheet").with(&Element::sheet).add(kCell, "B7").listed = false;
  EXPECT_EQ(read(), R"([1] list "Sheet")");
  EXPECT_EQ(read(R"("query": "b7")"), R"([2] cell "B7")");
}

TEST_F(Looking, APopupThatNoReadHasIsSearchedFor) {
  desk.pop_up(pid, {200, 200, 100, 100}).in_tree = false;
  desk.when("search", [&] { window.add(kMenu, "Edit").with(&Element::overlay); });
  EXPECT_EQ(read(), R"([1] menu "Edit")");
}

TEST_F(Looking, ACanvasIsSaidToNeedAScreenshotAndARowOfOneControlIsLeftOut) {
  window.add(kList).add(kItem).add({"canvas", Family::other});
  EXPECT_THAT(read(), StartsWith("[1] list\n [2] canvas\n(What a canvas shows is not in the tree."));
}

TEST_F(Looking, APasswordIsNeverTold) {
  window.add(kPassword, "PIN").holding("hunter2");
  EXPECT_EQ(read(), R"([1] password "PIN" = (7 characters, not shown))");
  EXPECT_EQ(read(R"("query": "hunter")"), "(Nothing matches.)");
  EXPECT_THAT(use("wait_for", R"("text": "hunter")"), StartsWith("timeout:"));
}

TEST_F(Looking, PagesEndWithAWholeLineAndSayHowToGoOn) {
  add_buttons(window, 3);
  EXPECT_EQ(read(R"("max_chars": 20)"),
            "[1] button \"B1\"\n(32 characters more. Go on with offset: 16, or narrow with query or root.)");
  EXPECT_EQ(read(R"("offset": 16)"), "[2] button \"B2\"\n[3] button \"B3\"");
  EXPECT_THAT(read(R"("max_chars": 3)"), StartsWith("[1]\n(45 characters more. Go on with offset: 3,"));
}

TEST_F(Looking, AnOpenMenuComesFirstAndIsNotCut) {
  add_buttons(desk.pop_up(pid, {200, 200, 100, 150}).root, 2);
  Pane& unseen = desk.pop_up(pid, {600, 500, 100, 150});
  unseen.on_display = false;
  unseen.root.add(kButton, "Unseen");
  const std::string menu = "[1] button \"B1\"\n[2] button \"B2\"";
  EXPECT_EQ(read(R"("max_chars": 5)"), menu);
  window.add(kButton, "Save");
  EXPECT_THAT(read(R"("max_chars": 5)"), StartsWith(menu + "\n(18 characters more."));
}

TEST_F(Looking, ADiffHoldsOnlyWhatChanged) {
  add_buttons(window, 3);
  EXPECT_THAT(read(R"("diff": true)"), StartsWith("[1] button"));
  EXPECT_EQ(read(R"("diff": true)"), "(No change.)");
  window.parts.pop_front();
  window.parts.front().disabled = true;
  window.add(kLabel, "Saved");
  EXPECT_EQ(read(R"("diff": true)"),
            "~ [2] button \"B2\" disabled\n+ [4] label \"Saved\"\n- [1] button \"B1\"");
}

TEST_F(Looking, ManyRemovalsAreRanges) {
  add_buttons(window, 12);
  read();
  window.parts.remove_if([](const Widget& button) { return button.name != "B11"; });
  EXPECT_EQ(read(R"("diff": true)"), "- 11 elements: [1-10, 12]");
}

TEST_F(Looking, ChangesThatDoNotFitComeWithTheNextDiff) {
  add_buttons(window, 2);
  read();
  for (Widget& button : window.parts) button.disabled = true;
  EXPECT_EQ(read(R"("diff": true, "max_chars": 12)"),
            "~ [1] button…\n(1 change more. Get them with get_state and diff: true.)");
  EXPECT_EQ(read(R"("diff": true)"), R"(~ [2] button "B2" disabled)");
}

TEST_F(Looking, ADiffAgainstAForgottenReadIsAWholeRead) {
  window.add(kButton, "Save");
  read();
  for (int number = 0; number < 16; ++number) read(fmt::format(R"("query": "{}")", number));
  EXPECT_EQ(read(R"("diff": true)"), R"([1] button "Save")");
}

TEST_F(Looking, AWindowIsChosenByItsTitle) {
  desk.open(pid, "todo 2");
  desk.pop_up(pid, {0, 0, 10, 10});
  EXPECT_THAT(read(), HasSubstr("Window: \"todo 2\"\nOther windows: \"todo\"\n"));
  EXPECT_THAT(read(R"("window": "todo")"), StartsWith("Other windows: \"todo 2\"\n"));
  EXPECT_THAT(read(R"("window": "O 2")"), HasSubstr("Window: \"todo 2\""));
  EXPECT_THAT(read(R"("window": "tod")"), StartsWith("invalid_params: 2 windows have that in their title."));
  EXPECT_THAT(read(R"("window": "Inbox")"),
              AllOf(StartsWith("not_found:"), HasSubstr(R"("todo 2", "todo".)")));
  for (int more = 0; more < 22; ++more) desk.open(pid, "more");
  EXPECT_THAT(read(), HasSubstr("\"more\", and 3 more\n"));
}

TEST_F(Looking, ADialogThatHasJustOpenedIsInFront) {
  notes.modal = true;
  open_dialog("Sure?").focused = false;
  notes.focused = true;
  EXPECT_THAT(read(), HasSubstr("Window: \"Sure?\""));
}

TEST_F(Looking, AScreenshotAloneLooksForTerminalsWhereTheAppRunsOne) {
  window.add(kTerminal, "", {100, 500, 800, 200});
  call("get_state", R"({"app": "Notes", "capture": "image"})");
  EXPECT_THAT(desk.last_shot.blanked, testing::IsEmpty());
  desk.terminal_hosts = {pid};
  call("get_state", R"({"app": "Notes", "capture": "image"})");
  EXPECT_THAT(desk.last_shot.blanked, ElementsAre(Rect{100, 500, 800, 200}));
}

TEST_F(Looking, AScreenshotHoldsTheWindowAndItsPopupsWithTerminalsBlank) {
  window.add(kTerminal, "", {100, 500, 800, 200});
  desk.open(pid, "Another of its own");
  desk.raise(mail);
  const Pane& menu = desk.pop_up(pid, {850, 200, 100, 150});
  const api::Reply reply = call("get_state", R"({"app": "Notes", "window": "todo", "capture": "both"})");
  EXPECT_THAT(text_of(reply), EndsWith("[1] terminal (never offered)\nScreenshot: 850 x 600 pixels"));
  EXPECT_EQ(std::get<api::Result>(reply).images.at(0).bytes, "pixels");
  EXPECT_THAT(desk.last_shot.windows, ElementsAre(Field(&Window::id, notes.id), Field(&Window::id, menu.id)));
  EXPECT_THAT(desk.last_shot.blanked, ElementsAre(Rect{100, 500, 800, 200}));
}

TEST_F(Looking, AWindowWithNoTreeHasOnlyAPicture) {
  desk.toolkits.erase(pid);
  EXPECT_THAT(read(), StartsWith("(This window has no accessibility tree."));
  EXPECT_EQ(read(R"("capture": "image")"), "Screenshot: 800 x 600 pixels");
  desk.terminal_hosts = {pid};
  EXPECT_THAT(read(R"("capture": "image")"), StartsWith("blocked: This window may be a terminal"));
  notes.visible = false;
  EXPECT_THAT(read(R"("capture": "image")"), StartsWith("failed: The window is minimized"));
}

TEST_F(Looking, WaitingOutlastsABusyApp) {
  time.tick = 1ms;
  desk.when("read", [&] {
    desk.when(
        "read", [&] { window.parts.front().name = "Finished"; }, 2);
    freeze();
  });
  window.add(kLabel, "Working");
  window.add(kProgress).holding("40");
  EXPECT_EQ(use("wait_for", R"("text": "finished")"), "[1] label \"Finished\"\n[2] progress = 40");
}

TEST_F(Looking, WaitingSeesTitlesAndOnlyWhatShows) {
  window.add(kLabel, "Hidden").hidden();
  EXPECT_THAT(use("wait_for", R"("text": "TODO")"), Not(StartsWith("timeout:")));
  EXPECT_THAT(use("wait_for", R"("text": "hidden", "timeout_sec": 2)"),
              StartsWith(R"(timeout: "hidden" does not show after 2 s.)"));
  EXPECT_THAT(use("wait_for", R"("text": "todo", "gone": true)"),
              StartsWith(R"(timeout: "todo" still shows)"));
  desk.when("read", freeze);
  EXPECT_THAT(use("wait_for", R"("text": "x")"), StartsWith("unresponsive:"));
}

}  // namespace
}  // namespace deskgate::apps::fake
