// A desktop in memory behind the app tools' ports, and a fixture that reaches it through the real gate.
#pragma once

#include <gmock/gmock.h>

#include "base/utf8.h"
#include "fakes/widgets.h"
#include "fakes/world.h"
#include "tools/apps/tools.h"

namespace deskgate::apps::fake {

// Moves on with each reading, so that how often the code tries again never depends on the machine's load.
// Unless a test shortens the tick, a wait is over after its first try.
struct TickingClock : Clock {
  Duration tick = 10s;
  Time now() const override { return now_ += tick; }

 private:
  mutable Time now_ = Time() + 1h;
};

// "ab<ctrl+s><return>".
inline std::string spell(std::span<const Chord> chords) {
  std::string text;
  for (const auto& [held, character, name] : chords) {
    const std::string key =
        fmt::format("{}{}{}{}", held.ctrl ? "ctrl+" : "", held.shift ? "shift+" : "", held.alt ? "alt+" : "",
                    name.empty() ? utf8::encode({&character, 1}) : name);
    text += utf8::length(key) == 1 ? key : '<' + key + '>';
  }
  return text;
}

class Keys : public Keyboard {
 public:
  explicit Keys(Stage& stage) : stage_(stage) {}

  std::size_t prepare(std::span<const Chord> chords) override {
    has_borrowed_ = chords.front().character > 0x7F;
    return std::min<std::size_t>(chords.size(), 20);
  }

  bool has_borrowed() const override { return has_borrowed_; }

  void tap(std::span<const Chord> chords) override {
    stage_.happen("keys", spell(chords), [&] {
      Widget* field = stage_.find([](Widget& widget) { return widget.focused && widget.editable; });
      if (field == nullptr) return;
      for (const Chord& chord : chords) edit(*field, spell({&chord, 1}));
    });
  }

  void hold(Modifiers modifiers, bool down) override {
    stage_.happen(down ? "hold" : "release", spell(std::array{Chord{modifiers, '_'}}));
  }

 private:
  static void edit(Widget& field, const std::string& key) {
    if (key == "<ctrl+a>") {
      field.selection_start = 0;
      field.selection_end = static_cast<int>(field.value.size());
    }
    if (key == "<backspace>" || key == "<delete>") field.insert("");
    if (key == "<return>" && field.multi_line) field.insert("\n");
    if (utf8::length(key) == 1) field.insert(key);
  }

  Stage& stage_;
  bool has_borrowed_ = false;
};

struct Desk : Stage, Programs, Accessibility, Windows, Input, Clipboard, Capture {
  static constexpr Duration kLongAway = 1000h;

  std::map<Pid, Identity> identities;
  std::map<Pid, std::shared_ptr<Toolkit>> toolkits;
  // By source, where it is not Debian.
  std::map<std::string, std::string> publishers;
  std::set<Pid> terminal_hosts;
  std::vector<Launcher> installed;
  bool display_is_gone = false;
  bool has_hidden_menu = false;
  std::set<Device> grabs;
  std::string global_shortcut;
  Duration idle = kLongAway;
  Point pointer_at{5, 5};
  bool secret_copied = false;
  int missed_syncs = 0;
  int exit_status = 0;
  Shot last_shot;

  static Identity app_called(const std::string& name) {
    return {.id = "org.example." + name, .name = name, .program = name + "-bin", .source = "/bin/" + name};
  }

  Pid run(Identity app) {
    const Pid pid = 100 + static_cast<Pid>(identities.size());
    identities[pid] = std::move(app);
    toolkits[pid] = std::make_shared<Toolkit>(*this, pid);
    return pid;
  }

  std::optional<Identity> identify(Pid pid) override {
    return identities.contains(pid) ? std::optional(identities.at(pid)) : std::nullopt;
  }
  std::string publisher(const Identity& app) override {
    return publishers.contains(app.source) ? publishers.at(app.source) : "Debian";
  }
  bool hosts_terminal(Pid pid) override { return terminal_hosts.contains(pid); }
  std::vector<Launcher> launchers() override { return installed; }
  std::shared_future<int> launch(const Launcher& launcher, const std::vector<std::string>& files) override {
    happen("launch", fmt::format("{}({})", launcher.id, fmt::join(files, ", ")));
    std::promise<int> exit;
    exit.set_value(exit_status);
    return exit.get_future();
  }

  std::vector<Pid> processes() override {
    std::vector<Pid> pids;
    pids.reserve(toolkits.size());
    for (const auto& [pid, toolkit] : toolkits) pids.push_back(pid);
    return pids;
  }
  std::vector<std::shared_ptr<Tree>> trees(Pid pid) override {
    if (!toolkits.contains(pid)) return {};
    return {toolkits.at(pid)};
  }

  std::vector<Window> list() override {
    if (display_is_gone) fail(Code::no_display, "The display is gone.");
    std::vector<Window> windows;
    for (const Pane& pane : panes) {
      if (pane.on_display) windows.push_back(static_cast<const Window&>(pane));
    }
    return windows;
  }
  bool hides_open_menu() override { return has_hidden_menu || Windows::hides_open_menu(); }
  Rect screen() override { return {0, 0, 1920, 1080}; }
  WindowId at(Point point) override {
    for (const Window& window : list()) {
      if (window.visible && window.area.contains(point)) return window.id;
    }
    return 0;
  }
  void activate(WindowId window) override {
    happen("raise", pane(window).title, [&] { raise(pane(window)); });
  }
  void close(WindowId window) override { remove(pane(window)); }
  void move(WindowId window, Point by) override {
    happen("move", fmt::format("{},{}", by.x, by.y), [&] {
      const auto shift = [&](Rect& rect) { rect = {rect.x + by.x, rect.y + by.y, rect.width, rect.height}; };
      for (Rect* rect : {&pane(window).area, &pane(window).with_frame, &pane(window).without_shadow})
        shift(*rect);
    });
  }
  bool sync(WindowId /*window*/) override { return --missed_syncs < 0; }

  void exclusively(const std::function<void()>& step) override {
    announce("exclusively");
    step();
  }
  bool grabbed(Device device) override { return grabs.contains(device); }
  bool has_global_shortcut(std::span<const Chord> chords) override {
    return spell(chords) == global_shortcut;
  }
  Duration user_idle() override {
    announce("idle");
    return idle;
  }
  Point pointer() override { return pointer_at; }
  void move(Point point) override { pointer_at = point; }
  void button(Button button, bool down) override {
    constexpr std::array kVerbs{"left",       "middle",     "right",      "wheel_up",
                                "wheel_down", "wheel_left", "wheel_right"};
    const std::string place = fmt::format("{},{}", pointer_at.x, pointer_at.y);
    if (down) {
      pressed_at_ = place;
    } else if (place != pressed_at_) {
      happen("drag", pressed_at_ + " to " + place);
    } else {
      happen(kVerbs.at(static_cast<std::size_t>(button)), place, [&] {
        if (button == Button::left) click_under_pointer();
      });
    }
  }
  std::unique_ptr<Keyboard> keyboard() override { return std::make_unique<Keys>(*this); }

  bool holds_secret() override { return secret_copied; }

  api::Image take(const Shot& shot) override {
    last_shot = shot;
    return {"image/png", "pixels"};
  }

 private:
  Pane& pane(WindowId window) { return *std::ranges::find(panes, window, &Pane::id); }

  void click_under_pointer() {
    Widget* hit = find([&](Widget& widget) { return widget.showing && widget.bounds.contains(pointer_at); });
    if (hit == nullptr) return;
    if (hit->editable || hit->is(Family::cell)) focus(*hit);
    click(*hit);
  }

  std::string pressed_at_;
};

// The app Notes is in front, with an empty window. The user's Mail lies beside it. The user allows all.
struct Office : testing::Test, fakes::World {
  Desk desk;
  TickingClock time;
  Seat seat;
  std::vector<std::string> denied;
  std::int64_t next_index = 1;
  const Desktop desktop{time,
                        desk,
                        desk,
                        desk,
                        desk,
                        desk,
                        desk,
                        [this](std::int64_t count) { return std::exchange(next_index, next_index + count); },
                        [this] { return denied; }};
  Pane& mail = desk.open(desk.run(Desk::app_called("Mail")), "Inbox", {1000, 100, 600, 500});
  const Pid pid = desk.run(Desk::app_called("Notes"));
  Pane& notes = desk.open(pid, "todo");
  Widget& window = notes.root;

  Office() {
    add_tools(toolbox, desktop, seat);
    user.follows(allow);
  }

  static gate::Answer allow(const gate::Card& card) {
    const bool offers_session = std::ranges::count(card.verdict.answers, gate::Answer::session) > 0;
    return offers_session ? gate::Answer::session : gate::Answer::allow_once;
  }

  // Calls a tool on Notes with these members of a JSON object. Returns its text, less the usual heading.
  std::string use(const std::string& tool, std::string_view members = "") {
    constexpr std::string_view kHeading = "App: Notes (org.example.Notes)\nWindow: \"todo\"\n";
    const std::string text = fakes::text_of(
        call(tool, fmt::format(R"({{"app": "Notes"{}{}}})", members.empty() ? "" : ", ", members)));
    return text.starts_with(kHeading) ? text.substr(kHeading.size()) : text;
  }

  std::string read(std::string_view members = "") { return use("get_state", members); }
  std::string batch(std::string_view actions) {
    return use("batch", fmt::format(R"("actions": [{}])", actions));
  }

  Pane& open_dialog(const std::string& title) {
    Pane& dialog = desk.open(pid, title, {300, 300, 300, 200});
    dialog.owner = notes.id;
    dialog.modal = true;
    return dialog;
  }

  static void freeze() { fail(Code::unresponsive, "The app does not answer."); }
};

}  // namespace deskgate::apps::fake
