// Key and pointer input for one call. It reaches the approved app and nothing else, waits for cards and for
// the user, and leaves the pointer and the focus where they were.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "gate/plan.h"
#include "tools/apps/directory.h"

namespace deskgate::apps {

// The one keyboard and pointer, which calls take turns at.
struct Seat {
  std::mutex turn;
  // The user's window, while an open menu keeps the focus from going back to it.
  WindowId owed_focus = 0;
  // How far each window that was moved onto the screen has to go back.
  std::map<WindowId, Point> owed_moves;
};

class Hands {
 public:
  // The user has paused after this long, and is waited for no longer than that.
  static constexpr Duration kPause = 500ms;
  static constexpr Duration kMostWaitForUser = 5s;

  Hands(const Desktop& desktop, Seat& seat, const App& app, const gate::Permit& permit);

  // Waits its turn and brings `window` forward. Returns false if all was ready, so that nothing can have
  // moved.
  bool take(WindowId window);
  // Moves the window that was taken so that `point`, which is one of its own, comes onto the screen. Returns
  // false if there is no need, or no way.
  bool bring_on_screen(Point point);
  // Gives the seat up, with the pointer, the focus and the windows put back.
  void rest();

  void click(Point point, Button button, int count, Modifiers modifiers);
  void drag(Point from, Point to);
  void type(std::span<const Chord> chords);

  // How many keys, clicks, drags and moves have been sent.
  std::size_t sent() const { return sent_; }

 private:
  // Why input may not go out at this instant, if it may not.
  using Objection = std::function<std::optional<std::string_view>()>;

  void send(const Objection& objection, const std::function<void()>& input);
  std::optional<std::string_view> object_to_keys();
  std::optional<std::string_view> object_to_pointer(Point point);
  bool menu_is_up(const std::vector<Window>& all);
  bool catch_up();
  void require_attention();
  bool wait_until_keys_are_read(const Keyboard& keyboard);
  void wait_for_desktop(const std::function<bool(const std::vector<Window>&)>& is_done) const;
  Point move_window(WindowId id, Point by);
  bool hidden_menu_is_up(const std::vector<Window>& own);
  bool wait_for_user();
  bool wait_for_turn();
  bool bring_forward();
  void note_focus();
  bool user_has_moved() const;
  void put_back();

  const Desktop& desktop_;
  Seat& seat_;
  const App& app_;
  const gate::Permit& permit_;
  std::unique_lock<std::mutex> turn_;
  WindowId window_ = 0;
  // The app is known to have taken in all that was sent.
  bool has_caught_up_ = false;
  // Where things were, and since when.
  WindowId user_focus_ = 0;
  std::optional<Point> user_pointer_;
  Time since_;
  std::size_t sent_ = 0;
};

}  // namespace deskgate::apps
