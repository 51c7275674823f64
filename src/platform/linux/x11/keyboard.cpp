#include "platform/linux/x11/keyboard.h"

#include <xcb/xtest.h>
#include <xkbcommon/xkbcommon-x11.h>

#include <array>

#include "base/failure.h"

// The header has a field called `explicit`.
#pragma GCC diagnostic push
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wkeyword-macro"
#endif
#define explicit is_explicit
#include <xcb/xkb.h>
#undef explicit
#pragma GCC diagnostic pop

namespace deskgate::platform::x11 {
namespace {

template <class T>
using Counted = std::unique_ptr<T, void (*)(T*)>;

xcb_keysym_t symbol_of(const apps::Chord& chord) {
  return chord.name.empty() ? xkb_utf32_to_keysym(chord.character)
                            : xkb_keysym_from_name(chord.name.c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
}

Owned<xcb_xkb_get_state_reply_t> user_state(const Connection& x) {
  auto state = x.get(xcb_xkb_get_state_reply, xcb_xkb_get_state(x, XCB_XKB_ID_USE_CORE_KBD));
  if (!state) fail(Code::no_display, "The display did not tell the keyboard's state.");
  return state;
}

void set_locks(const Connection& x, std::uint8_t which, std::uint8_t to) {
  if (which != 0) xcb_xkb_latch_lock_state(x, XCB_XKB_ID_USE_CORE_KBD, which, to, 0, 0, 0, 0, 0);
}

}  // namespace

Keyboard::Keyboard(std::shared_ptr<const Connection> x, int device) : x_(std::move(x)) {
  xkb_x11_setup_xkb_extension(*x_, 1, 0, XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nullptr, nullptr, nullptr,
                              nullptr);
  const Counted<xkb_context> context(xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES), xkb_context_unref);
  const Counted<xkb_keymap> keymap(
      xkb_x11_keymap_new_from_device(context.get(), *x_, device, XKB_KEYMAP_COMPILE_NO_FLAGS),
      xkb_keymap_unref);
  if (!keymap) fail(Code::unsupported, "The display has no XKB keymap, so no key can be sent.");
  const Counted<xkb_state> state(xkb_state_new(keymap.get()), xkb_state_unref);
  const std::uint8_t group = user_state(*x_)->group;

  // Key 8 is the first, and stands for no key at all in some apps.
  for (const bool shift : {false, true}) {
    xkb_state_update_mask(state.get(), shift ? XCB_MOD_MASK_SHIFT : 0, 0, 0, 0, 0, group);
    for (xkb_keycode_t code = 9; code <= std::min(xkb_keymap_max_keycode(keymap.get()), 255U); ++code) {
      const Key key{static_cast<xcb_keycode_t>(code), shift};
      layout_.emplace(xkb_state_key_get_one_sym(state.get(), code), key);
      if (!shift && xkb_keymap_num_layouts_for_key(keymap.get(), code) == 0) spare_.push_back(key.code);
    }
  }
}

Keyboard::~Keyboard() {
  for (std::size_t at = 0; at < used_; ++at) assign(spare_[at], {});
  x_->round_trip();
}

std::optional<Keyboard::Key> Keyboard::key_for(const apps::Chord& chord) const {
  for (const auto* keys : {&layout_, &borrowed_}) {
    if (const auto key = keys->find(symbol_of(chord)); key != keys->end()) return key->second;
  }
  return std::nullopt;
}

// Every program on the display reloads the keymap at each change, so a spare key takes two characters.
std::size_t Keyboard::prepare(std::span<const apps::Chord> chords) {
  borrowed_.clear();
  std::vector<xcb_keysym_t> symbols;
  std::size_t ready = 0;
  for (; ready < chords.size() && symbol_of(chords[ready]) != XKB_KEY_NoSymbol; ++ready) {
    const apps::Chord& chord = chords[ready];
    if (key_for(chord)) continue;
    // Shift would make a shortcut another one.
    if (chord.modifiers != apps::Modifiers{} && symbols.size() % 2 == 1) symbols.push_back(symbols.back());
    if (symbols.size() == 2 * spare_.size()) break;
    borrowed_[symbol_of(chord)] = {spare_[symbols.size() / 2], symbols.size() % 2 == 1};
    symbols.push_back(symbol_of(chord));
  }
  if (ready == 0)
    fail(Code::unsupported, "No key can be made to type U+{:04X}.",
         static_cast<std::uint32_t>(chords.front().character));
  // With one level empty, the server would take a capital for a letter key and give the small letter.
  if (symbols.size() % 2 == 1) symbols.push_back(symbols.back());
  for (std::size_t key = 0; key < symbols.size() / 2; ++key)
    assign(spare_[key], {symbols[2 * key], symbols[2 * key + 1]});
  used_ = std::max(used_, symbols.size() / 2);
  return ready;
}

// Each event carries the locks of its moment, so they can go back on at once.
void Keyboard::tap(std::span<const apps::Chord> chords) {
  const std::uint8_t locks = user_state(*x_)->lockedMods & ~XCB_MOD_MASK_2;
  set_locks(*x_, locks, 0);
  for (const apps::Chord& chord : chords) {
    const Key key = *key_for(chord);
    apps::Modifiers modifiers = chord.modifiers;
    modifiers.shift |= key.shift;
    hold(modifiers, true);
    press(key.code, true);
    press(key.code, false);
    hold(modifiers, false);
  }
  set_locks(*x_, locks, locks);
}

void Keyboard::hold(apps::Modifiers modifiers, bool down) {
  const std::array<std::tuple<bool, xcb_keysym_t, xcb_keysym_t>, 3> keys{
      {{modifiers.ctrl, XKB_KEY_Control_L, XKB_KEY_Control_R},
       {modifiers.alt, XKB_KEY_Alt_L, XKB_KEY_Alt_R},
       {modifiers.shift, XKB_KEY_Shift_L, XKB_KEY_Shift_R}}};
  // All are found before any goes down. The user may have given the left one another job.
  std::vector<xcb_keycode_t> codes;
  for (const auto& [is_held, left, right] : keys) {
    if (!is_held) continue;
    const auto key = layout_.find(layout_.contains(left) ? left : right);
    if (key == layout_.end())
      fail(Code::unsupported, "The keyboard layout has no key for one of the modifiers.");
    codes.push_back(key->second.code);
  }
  for (const xcb_keycode_t code : codes) press(code, down);
}

void Keyboard::press(xcb_keycode_t code, bool down) const {
  xcb_test_fake_input(*x_, down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, code, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
}

void Keyboard::assign(xcb_keycode_t code, std::array<xcb_keysym_t, 2> symbols) const {
  xcb_change_keyboard_mapping(*x_, 1, code, symbols.size(), symbols.data());
}

}  // namespace deskgate::platform::x11
