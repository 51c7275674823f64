// The ports to the display server.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "api/reply.h"
#include "base/clock.h"
#include "tools/apps/chord.h"
#include "tools/apps/geometry.h"
#include "tools/apps/programs.h"

namespace deskgate::apps {

using WindowId = std::uint64_t;

struct Window {
  WindowId id = 0;
  // As the display server knows it, not as the window claims.
  Pid pid = 0;
  std::string title;
  // In screen pixels: what the app draws; that with the window manager's frame; that less the app's shadow.
  Rect area;
  Rect with_frame;
  Rect without_shadow;
  // The window that this is a dialog of.
  WindowId owner = 0;
  // A menu, tooltip or the like, which the window manager leaves alone.
  bool popup = false;
  // False if it is minimized or on another workspace.
  bool visible = true;
  bool modal = false;
  bool focused = false;
  bool file_chooser = false;
  // A panel, dock or desktop background.
  bool shell = false;
  // Not Xwayland's. Its toolkit may draw a title bar or a shadow that its tree counts otherwise.
  bool is_wayland = false;
  // The display does not list its popups, so only its tree tells of them.
  bool hides_popups = false;
};

class Windows {
 public:
  virtual ~Windows() = default;
  // From the top of the stack down. Throws no_display.
  virtual std::vector<Window> list() = 0;
  // Whether the app with the focus has a menu open that `list` leaves out. No other app then gets a click.
  virtual bool hides_open_menu() { return false; }
  virtual Rect screen() = 0;
  // The window that a click there would reach, or 0.
  virtual WindowId at(Point point) = 0;
  // Asks for the window to be raised and focused.
  virtual void activate(WindowId window) = 0;
  // Asks for the window to be moved by that much.
  virtual void move(WindowId window, Point by) = 0;
  // Asks the window to close, as its close button does.
  virtual void close(WindowId window) = 0;
  // Returns when the window's app has taken in all that was sent to it, or false if it does not in time.
  virtual bool sync(WindowId window) = 0;
};

// A spell of typing. When it ends, the keymap is as it was.
class Keyboard {
 public:
  virtual ~Keyboard() = default;
  // Makes the first chords typeable, whatever the layout, and returns how many: at least one. The app must
  // have taken in the earlier ones.
  virtual std::size_t prepare(std::span<const Chord> chords) = 0;
  // Whether `prepare` has changed the keymap.
  virtual bool has_borrowed() const = 0;
  virtual void tap(std::span<const Chord> chords) = 0;
  virtual void hold(Modifiers modifiers, bool down) = 0;
};

enum class Button { left, middle, right, wheel_up, wheel_down, wheel_left, wheel_right };
enum class Device { keyboard, pointer };

class Input {
 public:
  virtual ~Input() = default;
  // While `step` runs, no other program can move, raise or focus a window.
  virtual void exclusively(const std::function<void()>& step) = 0;
  // Whether some program, such as a menu or a screen lock, takes all of that device's input.
  virtual bool grabbed(Device device) = 0;
  // Whether the desktop would act on one of the chords in the app's place.
  virtual bool has_global_shortcut(std::span<const Chord> chords) = 0;
  // Since the user last touched a device of their own. Zero while they hold a button or modifier.
  virtual Duration user_idle() = 0;

  virtual Point pointer() = 0;
  virtual void move(Point point) = 0;
  virtual void button(Button button, bool down) = 0;
  virtual std::unique_ptr<Keyboard> keyboard() = 0;
};

class Clipboard {
 public:
  virtual ~Clipboard() = default;
  // Whether it holds what a password manager marked secret.
  virtual bool holds_secret() = 0;
};

struct Shot {
  // From the bottom up. Whatever else lies in `area`, or covers these, is not in the picture.
  std::vector<Window> windows;
  Rect area;
  std::vector<Rect> blanked;
  // Screen pixels to one of the picture's, each way.
  int shrink = 1;
};

class Capture {
 public:
  virtual ~Capture() = default;
  virtual api::Image take(const Shot& shot) = 0;
};

}  // namespace deskgate::apps
