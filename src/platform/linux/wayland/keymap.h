// Which key types what.
#pragma once

#include <xkbcommon/xkbcommon.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "tools/apps/chord.h"

namespace deskgate::platform::wayland {

// XKB's numbers for keys are the kernel's and this much more.
inline constexpr std::uint32_t kKernelOffset = 8;

// Keys that hardly any keyboard has, but that Chromium knows: it drops those that it does not.
struct SpareKey {
  std::string_view name;
  xkb_keycode_t code;
};
inline constexpr std::array<SpareKey, 8> kSpareKeys{{{"FK13", 191},
                                                     {"FK14", 192},
                                                     {"FK15", 193},
                                                     {"FK16", 194},
                                                     {"FK17", 195},
                                                     {"FK18", 196},
                                                     {"FK19", 197},
                                                     {"FK24", 202}}};

xkb_keysym_t symbol_of(const apps::Chord& chord);

class Keymap {
 public:
  struct Key {
    // As the kernel numbers it.
    std::uint32_t code = 0;
    bool shift = false;
    bool level_three = false;
  };

  // `group` is the layout in use. Throws unsupported if `text` is no keymap.
  explicit Keymap(const std::string& text, std::uint32_t group = 0, bool caps_lock = false);
  // The US layout, with those lines of XKB symbols over it.
  static Keymap us(const std::string& keys = {});

  // A shortcut is the same key whether Caps Lock is on or not.
  std::optional<Key> key_for(const apps::Chord& chord) const;
  // Throws unsupported if there is no such key.
  std::uint32_t modifier(xkb_keysym_t symbol) const;

  bool has_caps_lock() const { return caps_lock_; }
  xkb_keymap* get() const { return keymap_.get(); }

 private:
  using Table = std::map<xkb_keysym_t, Key>;

  Table tabulate(std::uint32_t group, bool caps_lock) const;

  std::shared_ptr<xkb_keymap> keymap_;
  bool caps_lock_;
  Table for_text_;
  Table for_shortcuts_;
};

}  // namespace deskgate::platform::wayland
