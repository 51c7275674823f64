// What differs between Wayland desktops. All that they have in common is in Desktop.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/linux/wayland/keymap.h"
#include "platform/linux/wayland/picture.h"
#include "tools/apps/display.h"

namespace deskgate::platform::wayland {

// In logical pixels.
struct Survey {
  // From the top down, with the daemon's own.
  std::vector<apps::Window> windows;
  // The X11 window behind each of Xwayland's.
  std::map<apps::WindowId, std::uint32_t> x11;
  apps::Rect screen;
  bool locked = false;
  // The desktop's own interface, such as an overview, takes all input.
  bool shell_has_input = false;
};

// Toolkits take this much motion of an axis for one notch of the wheel.
inline constexpr int kMotionOfANotch = 10;

struct KeyEvent {
  // As the kernel numbers it.
  std::uint32_t code = 0;
  bool down = false;
};

// One of the daemon's windows that floats above the rest as a layer.
struct Layer {
  // Empty while it is hidden. It lies in the middle of an output, or of the output's top edge.
  apps::Point size;
  bool at_top = false;
  bool has_keyboard = false;
};

// For one thread at a time. Any call may throw unsupported, with the step that is missing, or no_display.
class Compositor {
 public:
  virtual ~Compositor() = default;

  struct About {
    std::string name;
    // What `enable` does, and what the user agrees to by it.
    std::string terms;
    // What the card can tell about who clicked.
    std::string witness;
  };
  virtual About about() const = 0;
  virtual bool is_enabled() const = 0;
  // On the user's own click only.
  virtual void enable() = 0;
  // Makes what `enable` left fit this daemon and this desktop, after an upgrade of either.
  virtual void renew() {}
  struct Trouble {
    std::string cause;
    std::string fix;
    // Apps can be operated all the same.
    bool is_slight = false;
  };
  // What is missing although it is enabled.
  virtual std::optional<Trouble> trouble() = 0;

  virtual Survey survey() = 0;
  // A survey, after which no other app gains the focus until `release`, where the compositor can see to that.
  virtual Survey seize() = 0;
  virtual void release() = 0;
  virtual bool hides_open_menu() { return false; }
  // The window that a click there would reach, or 0.
  virtual apps::WindowId at(apps::Point point, const Survey& survey);
  virtual void activate(apps::WindowId window) = 0;
  virtual void move_window(apps::WindowId window, apps::Point by) = 0;
  virtual void close(apps::WindowId window) = 0;
  virtual void draw(const apps::Window& window, Picture& picture) = 0;

  virtual Duration user_idle() = 0;
  virtual bool clipboard_has(std::string_view type) = 0;

  // These return when the app has been sent the event.
  virtual apps::Point pointer() = 0;
  virtual void move_pointer(apps::Point point) = 0;
  virtual void button(std::uint32_t code, bool down) = 0;
  virtual void wheel(apps::Point notches) = 0;
  virtual void keys(std::span<const KeyEvent> events) = 0;

  // What our keys are read by.
  virtual Keymap keymap() = 0;
  // Lays `keys`, which are lines of XKB symbols, over that keymap. With none, it is as it was.
  virtual void lend_keys(const std::string& keys) = 0;
  virtual bool is_shortcut(const apps::Chord& chord) = 0;

  // For the daemon's own windows. Called before one shows, and a few times a second while it does:
  virtual void watch_windows() {}
  virtual void note_layer(const Layer& /*layer*/) {}
  // Whether the press that one has just had may have been a program's.
  virtual bool doubts(apps::Device /*device*/) { return false; }
  // Whether another window has come off the card since this was last asked.
  virtual bool was_uncovered() { return false; }
};

}  // namespace deskgate::platform::wayland
