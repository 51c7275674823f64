#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "platform/linux/x11/connection.h"
#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

// Types through XTEST. What the user's layout has no plain key for is put on a spare key for the while.
class Keyboard : public apps::Keyboard {
 public:
  struct Key {
    xcb_keycode_t code = 0;
    bool shift = false;
  };

  // `device` is the XTEST keyboard, whose keymap can differ from the user's own keyboard's.
  Keyboard(std::shared_ptr<const Connection> x, int device);
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard() override;

  std::size_t prepare(std::span<const apps::Chord> chords) override;
  bool has_borrowed() const override { return !borrowed_.empty(); }
  void tap(std::span<const apps::Chord> chords) override;
  void hold(apps::Modifiers modifiers, bool down) override;

  std::optional<Key> key_for(const apps::Chord& chord) const;

 private:
  void press(xcb_keycode_t code, bool down) const;
  void assign(xcb_keycode_t code, std::array<xcb_keysym_t, 2> symbols) const;

  std::shared_ptr<const Connection> x_;
  std::map<xcb_keysym_t, Key> layout_;
  std::vector<xcb_keycode_t> spare_;
  std::map<xcb_keysym_t, Key> borrowed_;
  // How many of the spare keys must be emptied again.
  std::size_t used_ = 0;
};

}  // namespace deskgate::platform::x11
