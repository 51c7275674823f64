#include "platform/linux/wayland/keyboard.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/failure.h"

namespace deskgate::platform::wayland {
namespace {

// A compositor disconnects an app that lets its events pile up, so the app is waited for after this many.
constexpr std::size_t kMostAtOnce = 48;
constexpr std::size_t kMostLookedAhead = 2000;
constexpr std::size_t kLevels = 4;

// The type takes Caps Lock for itself, so that it changes no symbol's case.
std::string spare_keys_with(std::span<const xkb_keysym_t> symbols) {
  std::string keys;
  for (std::size_t key = 0; key * kLevels < symbols.size(); ++key) {
    keys += fmt::format("replace key <{}> {{ type = \"FOUR_LEVEL_ALPHABETIC\", [ {:#x} ] }};\n",
                        kSpareKeys.at(key).name, fmt::join(symbols.subspan(key * kLevels, kLevels), ", "));
  }
  return keys;
}

void fill_key(std::vector<xkb_keysym_t>& symbols) {
  while (symbols.size() % kLevels != 0) symbols.push_back(symbols.back());
}

}  // namespace

Keyboard::Keyboard(Compositor& compositor, std::recursive_mutex& mutex, bool is_for_chromium)
    : compositor_(compositor),
      mutex_(mutex),
      is_for_chromium_(is_for_chromium),
      users_(compositor.keymap()) {}

Keyboard::~Keyboard() {
  const std::scoped_lock lock(mutex_);
  try {
    if (lent_) compositor_.lend_keys({});
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the desktop has gone, or the screen is locked
  }
}

std::size_t Keyboard::prepare(std::span<const apps::Chord> chords) {
  const auto has_key = [&](const apps::Chord& chord) {
    return std::ranges::all_of(spell({&chord, 1}),
                               [&](const apps::Chord& key) { return keymap().key_for(key).has_value(); });
  };
  if (!has_key(chords.front())) {
    std::vector<xkb_keysym_t> symbols;
    for (const apps::Chord& chord : spell(chords.first(std::min(chords.size(), kMostLookedAhead)))) {
      if (users_.key_for(chord) || std::ranges::count(symbols, symbol_of(chord)) > 0) continue;
      // A level's own modifier would make a shortcut another one, so that has a key to itself.
      const bool is_shortcut = chord.modifiers != apps::Modifiers{};
      if (is_shortcut) fill_key(symbols);
      if (symbols.size() == kLevels * kSpareKeys.size()) break;
      symbols.push_back(symbol_of(chord));
      if (is_shortcut) fill_key(symbols);
    }
    fill_key(symbols);
    const std::scoped_lock lock(mutex_);
    lent_ = users_;
    compositor_.lend_keys(spare_keys_with(symbols));
    lent_ = compositor_.keymap();
  }
  const std::span next = chords.first(std::min(chords.size(), kMostAtOnce));
  const auto ready = static_cast<std::size_t>(std::ranges::find_if_not(next, has_key) - next.begin());
  if (ready == 0) {
    fail(Code::unsupported,
         "No key can be made to type U+{:04X}. If deskgate was enabled just now, that works from the next "
         "login.",
         static_cast<std::uint32_t>(chords.front().character));
  }
  return ready;
}

void Keyboard::tap(std::span<const apps::Chord> chords) {
  std::vector<KeyEvent> events;
  for (const apps::Chord& chord : spell(chords)) {
    const Keymap::Key key = keymap().key_for(chord).value();
    apps::Modifiers modifiers = chord.modifiers;
    modifiers.shift |= key.shift;
    add_modifiers(events, modifiers, true);
    if (key.level_three) events.push_back({keymap().modifier(XKB_KEY_ISO_Level3_Shift), true});
    events.insert(events.end(), {{key.code, true}, {key.code, false}});
    if (key.level_three) events.push_back({keymap().modifier(XKB_KEY_ISO_Level3_Shift), false});
    add_modifiers(events, modifiers, false);
  }
  const std::scoped_lock lock(mutex_);
  compositor_.keys(events);
}

void Keyboard::hold(apps::Modifiers modifiers, bool down) {
  std::vector<KeyEvent> events;
  add_modifiers(events, modifiers, down);
  const std::scoped_lock lock(mutex_);
  compositor_.keys(events);
}

std::vector<apps::Chord> Keyboard::spell(std::span<const apps::Chord> chords) const {
  std::vector<apps::Chord> keys;
  for (const apps::Chord& chord : chords) {
    if (!is_for_chromium_ || chord.character <= 0xFFFF) {
      keys.push_back(chord);
      continue;
    }
    // It takes no number that begins under Caps Lock.
    const std::vector<apps::Chord> caps_lock(users_.has_caps_lock() ? 1 : 0, {.name = "caps_lock"});
    keys.insert(keys.end(), caps_lock.begin(), caps_lock.end());
    keys.push_back({.modifiers = {.ctrl = true, .shift = true}, .character = 'u'});
    keys.insert(keys.end(), caps_lock.begin(), caps_lock.end());
    std::ranges::move(apps::chords_for(fmt::format("{:x} ", std::uint32_t{chord.character})),
                      std::back_inserter(keys));
  }
  return keys;
}

void Keyboard::add_modifiers(std::vector<KeyEvent>& events, apps::Modifiers modifiers, bool down) const {
  if (modifiers.ctrl) events.push_back({keymap().modifier(XKB_KEY_Control_L), down});
  if (modifiers.alt) events.push_back({keymap().modifier(XKB_KEY_Alt_L), down});
  if (modifiers.shift) events.push_back({keymap().modifier(XKB_KEY_Shift_L), down});
}

}  // namespace deskgate::platform::wayland
