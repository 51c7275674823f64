#include "tools/apps/hands.h"

#include <algorithm>
#include <thread>

#include "base/finally.h"

namespace deskgate::apps {
namespace {

constexpr Duration kGlance = 2ms;
// Window managers restack, and grab the pointer for a click, for a moment only.
constexpr Duration kMostWaitForDesktop = 1s;
constexpr Duration kMostWaitForTurn = 60s;
constexpr Duration kMostWaitForBorrowedKeys = 10s;
// The focus is checked again after this many keys.
constexpr std::size_t kKeysAtOnce = 16;

bool any_focused(const std::vector<Window>& windows) {
  return std::ranges::any_of(windows, &Window::focused);
}

bool has_focus(const std::vector<Window>& windows, WindowId id) {
  return std::ranges::any_of(windows, [&](const Window& window) {
    return window.focused && (window.id == id || window.owner == id);
  });
}

// Along one axis: as far as shows the whole window or, if that leaves the point out, puts it in the middle.
int shift_onto(int start, int length, int window_start, int window_length, int point) {
  if (point >= start && point < start + length) return 0;
  const int whole = point < start ? start - window_start : start + length - window_start - window_length;
  return point + whole >= start && point + whole < start + length ? whole : start + length / 2 - point;
}

}  // namespace

Hands::Hands(const Desktop& desktop, Seat& seat, const App& app, const gate::Permit& permit)
    : desktop_(desktop), seat_(seat), app_(app), permit_(permit), turn_(seat.turn, std::defer_lock) {
  // An accessibility action can move the focus too, by opening a dialog.
  note_focus();
}

void Hands::note_focus() {
  const std::vector<Window> windows = desktop_.windows.list();
  const auto focused = std::ranges::find_if(windows, &Window::focused);
  user_focus_ = focused == windows.end() || app_.owns(focused->pid) ? 0 : focused->id;
  since_ = desktop_.clock.now();
}

bool Hands::user_has_moved() const {
  return desktop_.input.user_idle() < desktop_.clock.now() - since_;
}

bool Hands::take(WindowId window) {
  window_ = window;
  bool waited = permit_.card_is_up();
  permit_.wait_for_cards();
  const bool is_new_turn = !turn_;
  waited |= wait_for_turn();
  waited |= wait_for_user();
  // The focus that was noted stands, unless another call or the user has moved it since.
  if (is_new_turn && (user_focus_ == 0 || waited || user_has_moved())) note_focus();
  return bring_forward() || waited;
}

bool Hands::wait_for_turn() {
  const Time start = desktop_.clock.now();
  bool waited = false;
  for (; !turn_ && !turn_.try_lock(); waited = true) {
    if (desktop_.clock.now() - start > kMostWaitForTurn && !permit_.card_is_up()) {
      fail(Code::busy, "Another call has had the keyboard and pointer for a minute. Try again.");
    }
    permit_.sleep(kGlance);
  }
  return waited;
}

bool Hands::wait_for_user() {
  const Time start = desktop_.clock.now();
  bool waited = false;
  for (; desktop_.input.user_idle() < kPause; waited = true) {
    if (desktop_.clock.now() - start > kMostWaitForUser) {
      fail(Code::user_active, "The user is using the keyboard or mouse. Try again when they pause.");
    }
    permit_.sleep(20ms);
  }
  return waited;
}

bool Hands::bring_forward() {
  const std::vector<Window> all = desktop_.windows.list();
  const auto top = std::ranges::find_if(
      all, [](const Window& window) { return window.visible && !window.popup && !window.shell; });
  // Asking for the focus would close the menu.
  if (menu_is_up(all) || (top != all.end() && top->id == window_ && top->focused)) return false;
  desktop_.windows.activate(window_);
  wait_for_desktop([&](const std::vector<Window>& now) { return has_focus(now, window_); });
  has_caught_up_ = false;
  require_attention();
  return true;
}

// Not cut short by a cancel, since it also serves to put things back.
void Hands::wait_for_desktop(const std::function<bool(const std::vector<Window>&)>& is_done) const {
  for (const Time start = desktop_.clock.now(); !is_done(desktop_.windows.list());) {
    if (desktop_.clock.now() - start >= kMostWaitForDesktop) return;
    std::this_thread::sleep_for(kGlance);
  }
}

bool Hands::catch_up() {
  return has_caught_up_ = desktop_.windows.sync(window_);
}

// Input to a frozen app would take effect at some later time, on whatever it then shows.
void Hands::require_attention() {
  if (!has_caught_up_ && !catch_up())
    fail(Code::unresponsive, "The app is not answering. Wait a little, then try again.");
}

// Returns how far it went, which is up to the window manager.
Point Hands::move_window(WindowId id, Point by) {
  const auto area_in = [&](const std::vector<Window>& all) {
    const auto window = std::ranges::find(all, id, &Window::id);
    return window == all.end() ? Rect{} : window->area;
  };
  const Rect before = area_in(desktop_.windows.list());
  Rect after = before;
  if (before.empty()) return {};
  desktop_.windows.move(id, by);
  wait_for_desktop([&](const std::vector<Window>& now) { return (after = area_in(now)) != before; });
  return {after.x - before.x, after.y - before.y};
}

bool Hands::bring_on_screen(Point point) {
  const Rect screen = desktop_.windows.screen();
  if (screen.contains(point)) return false;
  const std::vector<Window> all = desktop_.windows.list();
  const auto window = std::ranges::find(all, window_, &Window::id);
  if (window == all.end() || !window->area.contains(point)) return false;
  const Rect& whole = window->with_frame;
  const Point moved =
      move_window(window_, {shift_onto(screen.x, screen.width, whole.x, whole.width, point.x),
                            shift_onto(screen.y, screen.height, whole.y, whole.height, point.y)});
  if (moved == Point{}) return false;
  Point& back = seat_.owed_moves[window_];
  back = {back.x - moved.x, back.y - moved.y};
  ++sent_;
  catch_up();
  return true;
}

// A menu grabs the keyboard without having the focus. So does a screen lock, which lies above it.
bool Hands::menu_is_up(const std::vector<Window>& all) {
  const auto top = std::ranges::find_if(all, &Window::popup);
  const std::vector<Window> own = windows_of(desktop_, app_, all);
  return top != all.end() && std::ranges::count(own, top->id, &Window::id) > 0 &&
         desktop_.input.grabbed(Device::keyboard);
}

bool Hands::hidden_menu_is_up(const std::vector<Window>& own) {
  return std::ranges::any_of(own,
                             [](const Window& window) { return window.focused && window.hides_popups; }) &&
         desktop_.windows.hides_open_menu();
}

std::optional<std::string_view> Hands::object_to_keys() {
  const std::vector<Window> all = desktop_.windows.list();
  if (menu_is_up(all)) return std::nullopt;
  if (desktop_.input.grabbed(Device::keyboard))
    return "Another program, such as the screen lock, holds the keyboard.";
  if (!has_focus(windows_of(desktop_, app_, all), window_)) return "The keyboard focus is in another window.";
  return std::nullopt;
}

std::optional<std::string_view> Hands::object_to_pointer(Point point) {
  const std::vector<Window> own = windows_of(desktop_, app_, desktop_.windows.list());
  const auto covers = [&](const Window& window) { return window.visible && window.area.contains(point); };
  if (std::ranges::none_of(own, covers)) {
    if (hidden_menu_is_up(own)) return std::nullopt;
    return "That point is outside the app's windows.";
  }
  if (!desktop_.windows.screen().contains(point))
    return "That point is off the screen. Ask the user to move the window.";
  const auto hit = std::ranges::find(own, desktop_.windows.at(point), &Window::id);
  if (hit == own.end() || !covers(*hit)) return "That point is under another window, or on no monitor.";
  if (desktop_.input.grabbed(Device::pointer) && std::ranges::none_of(own, &Window::popup))
    return "Another program holds the pointer.";
  return std::nullopt;
}

// The check and the input are one step, so no window can come between them.
void Hands::send(const Objection& objection, const std::function<void()>& input) {
  for (Time start = desktop_.clock.now();; permit_.sleep(kGlance)) {
    permit_.check();
    if (permit_.card_is_up()) {
      take(window_);
      start = desktop_.clock.now();
    }
    require_attention();
    wait_for_user();
    std::optional<std::string_view> refusal = "An approval card is up.";
    desktop_.input.exclusively([&] {
      if (!permit_.card_is_up()) refusal = objection();
      if (!refusal) input();
    });
    if (!refusal) return;
    if (desktop_.clock.now() - start > kMostWaitForDesktop) fail(Code::blocked, "{}", *refusal);
  }
}

void Hands::click(Point point, Button button, int count, Modifiers modifiers) {
  Input& input = desktop_.input;
  const std::unique_ptr<Keyboard> keyboard = modifiers == Modifiers{} ? nullptr : input.keyboard();
  const auto objection = [&] {
    const auto refusal = object_to_pointer(point);
    return refusal || !keyboard ? refusal : object_to_keys();
  };
  send(objection, [&] {
    user_pointer_ = user_pointer_.value_or(input.pointer());
    input.move(point);
    if (keyboard) keyboard->hold(modifiers, true);
    for (int done = 0; done < count; ++done) {
      input.button(button, true);
      input.button(button, false);
    }
    if (keyboard) keyboard->hold(modifiers, false);
    ++sent_;
  });
  catch_up();
}

// A drag is over long before a new card takes input, and must not wait for one with the button down.
void Hands::drag(Point from, Point to) {
  constexpr int kSteps = 12;
  Input& input = desktop_.input;
  const auto objection = [&] {
    const auto refusal = object_to_pointer(from);
    return refusal ? refusal : object_to_pointer(to);
  };
  send(objection, [&] {
    user_pointer_ = user_pointer_.value_or(input.pointer());
    input.move(from);
    input.button(Button::left, true);
    ++sent_;
  });
  // Toolkits begin a drag only after some motion, and take a drop only after motion over its target.
  for (int step = 1; step <= kSteps + 2; ++step) {
    std::this_thread::sleep_for(10ms);
    if (!catch_up()) break;
    const int part = std::min(step, kSteps);
    input.move({from.x + (to.x - from.x) * part / kSteps + (step == kSteps + 1 ? 1 : 0),
                from.y + (to.y - from.y) * part / kSteps});
  }
  std::this_thread::sleep_for(50ms);
  bool lands = false;
  input.exclusively([&] {
    const std::vector<Window> own = windows_of(desktop_, app_, desktop_.windows.list());
    lands = has_caught_up_ && std::ranges::count(own, desktop_.windows.at(to), &Window::id) > 0;
    if (!lands) input.move(from);
    input.button(Button::left, false);
  });
  if (!has_caught_up_)
    fail(Code::unresponsive, "The app stopped answering, so the drag went back to its start.");
  if (!lands)
    fail(Code::blocked, "Another window came over the place to drop at, so the drag went back to its start.");
  catch_up();
}

// An app reads a key by the keymap of that moment, so a keymap that was changed waits for the app.
bool Hands::wait_until_keys_are_read(const Keyboard& keyboard) {
  for (const Time start = desktop_.clock.now(); !catch_up() && keyboard.has_borrowed();) {
    if (desktop_.clock.now() - start > kMostWaitForBorrowedKeys) return false;
  }
  return true;
}

void Hands::type(std::span<const Chord> chords) {
  const std::unique_ptr<Keyboard> keyboard = desktop_.input.keyboard();
  while (!chords.empty()) {
    require_attention();
    const std::span<const Chord> ready = chords.first(keyboard->prepare(chords));
    bool were_read = false;
    {
      const Finally wait([&] { were_read = wait_until_keys_are_read(*keyboard); });
      for (std::size_t at = 0; at < ready.size(); at += kKeysAtOnce) {
        const std::span<const Chord> burst = ready.subspan(at, std::min(ready.size() - at, kKeysAtOnce));
        send([&] { return object_to_keys(); }, [&] { keyboard->tap(burst); });
        sent_ += burst.size();
      }
    }
    if (!were_read) {
      throw Failure(
          Code::unresponsive,
          "The app stopped answering while it was typed into, so characters may be missing or wrong.",
          Effect::unknown);
    }
    chords = chords.subspan(ready.size());
  }
}

void Hands::rest() {
  // A call that has the seat now will put things back itself.
  if (!turn_ && !turn_.try_lock()) return;
  const Finally give_up([&] { turn_.unlock(); });
  try {
    put_back();
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the display is gone, and with it what was owed
  }
}

void Hands::put_back() {
  const WindowId owed = std::exchange(seat_.owed_focus, 0);
  const WindowId focus = user_focus_ != 0 ? std::exchange(user_focus_, 0) : owed;
  const std::optional<Point> pointer = std::exchange(user_pointer_, std::nullopt);
  std::map<WindowId, Point> moves = std::exchange(seat_.owed_moves, {});
  // Once the user has moved, where things are is their own choice.
  if ((focus == 0 && !pointer && moves.empty()) || user_has_moved()) return;
  if (pointer) desktop_.input.move(*pointer);
  const std::vector<Window> all = desktop_.windows.list();
  if (menu_is_up(all) ||
      ((focus != 0 || !moves.empty()) && hidden_menu_is_up(windows_of(desktop_, app_, all)))) {
    seat_.owed_focus = focus;
    seat_.owed_moves = std::move(moves);
    return;
  }
  for (const auto& [window, back] : moves) move_window(window, back);
  if (!any_focused(windows_of(desktop_, app_, all)) || std::ranges::count(all, focus, &Window::id) == 0)
    return;
  desktop_.windows.activate(focus);
  wait_for_desktop([&](const std::vector<Window>& now) { return has_focus(now, focus); });
}

}  // namespace deskgate::apps
