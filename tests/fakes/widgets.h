// Windows full of widgets that tests arrange, and the accessibility tree over them.
#pragma once

#include <fmt/ranges.h>

#include <functional>
#include <list>
#include <map>
#include <set>
#include <utility>

#include "tools/apps/address.h"
#include "tools/apps/desktop.h"

namespace deskgate::apps::fake {

inline constexpr Role kButton{"button", Family::button};
inline constexpr Role kCell{"cell", Family::cell};
inline constexpr Role kCheckBox{"check box", Family::toggle};
inline constexpr Role kCombo{"combo box", Family::combo};
inline constexpr Role kDate{"date", Family::date};
inline constexpr Role kDocument{"document", Family::document};
inline constexpr Role kItem{"item", Family::item};
inline constexpr Role kLabel{"label", Family::label};
inline constexpr Role kList{"list", Family::list};
inline constexpr Role kMenu{"menu", Family::menu};
inline constexpr Role kMenuItem{"menu item", Family::menu_item};
inline constexpr Role kPanel{"panel", Family::wrapper};
inline constexpr Role kPassword{"password", Family::password};
inline constexpr Role kProgress{"progress", Family::progress};
inline constexpr Role kSeparator{"separator", Family::ornament};
inline constexpr Role kSlider{"slider", Family::number};
inline constexpr Role kTab{"tab", Family::tab};
inline constexpr Role kTerminal{"terminal", Family::terminal};
inline constexpr Role kText{"text", Family::field};

struct Widget : Element {
  std::list<Widget> parts;
  Rect bounds;
  int selection_start = 0;
  int selection_end = 0;
  double maximum = 100;
  // What a spreadsheet's cell holds, where it shows something else.
  std::string formula;
  // False for a spreadsheet's empty cell, which is read only by its address.
  bool listed = true;
  std::function<void()> on_click;

  // Returns the new part.
  Widget& add(Role its_role, std::string its_name = "", Rect place = {}) {
    Widget& part = parts.emplace_back();
    part.ref = fmt::format("{}/{}", ref, ++added_);
    part.role = its_role;
    part.name = std::move(its_name);
    part.bounds = place;
    part.editable = part.is(Family::field) || part.is(Family::password);
    return part;
  }

  Widget& with(bool Element::*state, bool on = true) {
    this->*state = on;
    return *this;
  }

  Widget& hidden() { return with(&Element::showing, false); }

  // With the caret at the end.
  Widget& holding(std::string text) {
    value = std::move(text);
    selection_start = selection_end = static_cast<int>(value.size());
    return *this;
  }

  void insert(const std::string& text) {
    value.replace(selection_start, selection_end - selection_start, text);
    selection_end = selection_start += static_cast<int>(text.size());
  }

  // The last that `matches`, which is the one drawn on top.
  Widget* last(const std::function<bool(Widget&)>& matches) {
    Widget* found = matches(*this) ? this : nullptr;
    for (Widget& part : parts) {
      if (Widget* below = part.last(matches)) found = below;
    }
    return found;
  }

 private:
  int added_ = 0;
};

struct Pane : Window {
  Widget root;
  // Whether the display server, and the app's tree, know of the window.
  bool on_display = true;
  bool in_tree = true;
  bool modal_in_tree = false;
};

// What is on the screen, and a journal of all that is done to it. An event is a verb and its object, such as
// "activate Save", "keys <ctrl+s>" or "left 150,110".
class Stage {
 public:
  // From the top down.
  std::list<Pane> panes;
  // Verbs that the toolkit says it cannot do, and verbs that are accepted but have no effect.
  std::set<std::string> declines;
  std::set<std::string> ignores;

  // On top, with the focus.
  Pane& open(Pid pid, const std::string& title, Rect area = {100, 100, 800, 600}) {
    Pane& pane = add_pane(pid, area);
    pane.title = title;
    raise(pane);
    return pane;
  }

  Pane& pop_up(Pid pid, Rect area) {
    Pane& pane = add_pane(pid, area);
    pane.popup = true;
    return pane;
  }

  void raise(Pane& pane) {
    for (Pane& other : panes) other.focused = &other == &pane;
    panes.splice(panes.begin(), panes, std::ranges::find(panes, pane.id, &Pane::id));
    pane.visible = true;
  }

  void remove(const Pane& pane) { panes.erase(std::ranges::find(panes, pane.id, &Pane::id)); }

  void focus(Widget& widget) {
    while (Widget* other = find([](Widget& each) { return each.focused; })) other->focused = false;
    widget.focused = true;
  }

  Widget* find(const std::function<bool(Widget&)>& matches) {
    for (Pane& pane : panes) {
      if (Widget* found = pane.root.last(matches)) return found;
    }
    return nullptr;
  }

  static void click(Widget& widget) {
    if (widget.is(Family::toggle)) widget.checked = std::exchange(widget.mixed, false) || !widget.checked;
    if (const auto react = widget.on_click) react();
  }

  // Has `react` follow an event or a verb, from its `nth` time on. The verbs "read", "search", "idle" and
  // "exclusively" are only questions, and are not in the journal.
  void when(const std::string& event, std::function<void()> react, int nth = 1) {
    reactions_[event] = {std::move(react), nth};
  }

  // Returns whether anything followed.
  bool announce(const std::string& event) {
    const auto found = reactions_.find(event);
    if (found == reactions_.end() || --found->second.second > 0) return false;
    std::function(found->second.first)();
    return true;
  }

  // Returns false if the verb is declined.
  bool happen(const std::string& verb, const std::string& object, const std::function<void()>& effect = {}) {
    if (declines.contains(verb)) return false;
    const std::string event = verb + ' ' + object;
    if (journal_.empty() || journal_.back().first != event) journal_.emplace_back(event, 0);
    ++journal_.back().second;
    if (effect && !ignores.contains(verb)) effect();
    announce(verb);
    announce(event);
    return true;
  }

  // Since the last time of asking: "raise Notes; wheel_down 500,400 x3".
  std::string events() {
    std::vector<std::string> events;
    for (const auto& [event, times] : std::exchange(journal_, {}))
      events.push_back(times == 1 ? event : fmt::format("{} x{}", event, times));
    return fmt::to_string(fmt::join(events, "; "));
  }

 private:
  Pane& add_pane(Pid pid, Rect area) {
    Pane& pane = panes.emplace_front();
    pane.id = ++last_id_;
    pane.pid = pid;
    pane.area = pane.with_frame = pane.without_shadow = pane.root.bounds = area;
    pane.root.ref = std::to_string(pane.id);
    pane.root.role = kPanel;
    return pane;
  }

  WindowId last_id_ = 0;
  std::map<std::string, std::pair<std::function<void()>, int>> reactions_;
  std::vector<std::pair<std::string, int>> journal_;
};

// The tree of one process's windows.
class Toolkit : public Tree {
 public:
  Toolkit(Stage& stage, Pid pid) : stage_(stage), pid_(pid) {}

  std::size_t over_limit = 0;

  bool has_pages() override { return false; }

  std::vector<Frame> frames() override {
    std::vector<Frame> frames;
    for (const Pane& pane : stage_.panes) {
      if (pane.pid == pid_ && pane.in_tree)
        frames.push_back({pane.root.ref, pane.title, pane.root.bounds, pane.popup,
                          pane.modal || pane.modal_in_tree, pane.focused});
    }
    return frames;
  }

  Reading read(const std::vector<Frame>& roots, Reach reach) override {
    stage_.announce("read");
    Reading reading{.over_limit = over_limit};
    for (const Frame& root : roots) {
      Element element = copy(widget(root.ref), reach, roots.front().active, reading.off_screen);
      reading.roots.push_back(std::move(element));
    }
    return reading;
  }

  bool search_for_popups() override { return stage_.announce("search"); }

  bool is_unchanged(const Element& field, const std::vector<std::string>& known) override {
    const Widget* now = stage_.find([&](Widget& each) { return each.ref == field.ref; });
    return frames().size() == known.size() && now != nullptr && now->name == field.name;
  }

  std::optional<Element> cell(const Element& sheet, int row, int column) override {
    const Widget* found =
        widget(sheet.ref).last([&](Widget& part) { return part.name == address_of(row, column); });
    return found != nullptr ? std::optional<Element>(*found) : std::nullopt;
  }

  Rect bounds(const Element& element) override { return widget(element.ref).bounds; }
  double maximum(const Element& number) override { return widget(number.ref).maximum; }
  Duration pace() const override { return 1ms; }

  FieldText text(const Element& field) override {
    const Widget& own = widget(field.ref);
    const std::string& text = own.formula.empty() ? own.value : own.formula;
    const bool hides = own.is(Family::password);
    return {.text = hides ? masked(field, text) : text, .is_masked = hides};
  }

  FieldText text_and_selection(const Element& field) override {
    FieldText whole = text(field);
    whole.selection_start = widget(field.ref).selection_start;
    whole.selection_end = widget(field.ref).selection_end;
    return whole;
  }

  std::string masked(const Element& /*field*/, const std::string& text) override {
    std::string stars(text.size(), '*');
    return stars;
  }

  bool activate(const Element& element) override { return ask("activate", element, Stage::click); }

  bool choose(const Element& holder, const Element& choice) override {
    return ask("choose", choice, [&](Widget& own) {
      own.selected = true;
      if (holder.is(Family::combo)) widget(holder.ref).value = own.name;
    });
  }

  // As in real toolkits, this selects a field's text.
  bool focus(const Element& element) override {
    return ask("focus", element, [&](Widget& own) {
      stage_.focus(own);
      own.selection_start = 0;
      own.selection_end = static_cast<int>(own.value.size());
    });
  }

  bool scroll_into_view(const Element& element) override {
    return ask("scroll_into_view", element, [](Widget& own) { own.showing = true; });
  }

  bool set_number(const Element& element, double number) override {
    return ask("set_number", element,
               [&](Widget& own) { own.holding(fmt::to_string(std::min(number, own.maximum))); });
  }

  bool set_text(const Element& field, const std::string& text) override {
    return ask("set_text", field, [&](Widget& own) { own.holding(text); });
  }

  bool insert_text(const Element& field, const FieldText& /*before*/, const std::string& text) override {
    return ask("insert_text", field, [&](Widget& own) { own.insert(text); });
  }

  void restore_selection(const Element& field, const FieldText& before) override {
    widget(field.ref).selection_start = before.selection_start;
    widget(field.ref).selection_end = before.selection_end;
  }

 private:
  static Element copy(const Widget& widget, Reach reach, bool active, std::size_t& off_screen) {
    Element element = static_cast<const Element&>(widget);
    element.focused &= active;
    if (element.is(Family::password)) {
      element.full_length = std::exchange(element.value, {}).size();
      element.withheld = element.full_length > 0;
    }
    for (const Widget& part : widget.parts) {
      if (!part.showing && reach == Reach::on_screen) {
        ++off_screen;
      } else if (part.listed) {
        element.children.push_back(copy(part, reach, active, off_screen));
      }
    }
    return element;
  }

  Widget& widget(const std::string& ref) {
    Widget* found = stage_.find([&](Widget& each) { return each.ref == ref; });
    if (found == nullptr) fail(Code::stale, "The element is gone.");
    return *found;
  }

  bool ask(const std::string& verb, const Element& element, const std::function<void(Widget&)>& effect) {
    return stage_.happen(verb, element.name, [&] { effect(widget(element.ref)); });
  }

  Stage& stage_;
  Pid pid_;
};

}  // namespace deskgate::apps::fake
