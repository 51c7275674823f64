#pragma once

#include <mutex>

#include "platform/linux/wayland/compositor.h"

namespace deskgate::platform::wayland {

// What the layout has no key for is put on a spare key for the while.
class Keyboard final : public apps::Keyboard {
 public:
  // `mutex` guards the compositor, and is held while this is made. Chromium keeps only 16 bits of a key's
  // character, so it is given the number of a larger one.
  Keyboard(Compositor& compositor, std::recursive_mutex& mutex, bool is_for_chromium);
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard() override;

  std::size_t prepare(std::span<const apps::Chord> chords) override;
  bool has_borrowed() const override { return lent_.has_value(); }
  void tap(std::span<const apps::Chord> chords) override;
  void hold(apps::Modifiers modifiers, bool down) override;

 private:
  const Keymap& keymap() const { return lent_ ? *lent_ : users_; }
  std::vector<apps::Chord> spell(std::span<const apps::Chord> chords) const;
  void add_modifiers(std::vector<KeyEvent>& events, apps::Modifiers modifiers, bool down) const;

  Compositor& compositor_;
  std::recursive_mutex& mutex_;
  const bool is_for_chromium_;
  const Keymap users_;
  std::optional<Keymap> lent_;
};

}  // namespace deskgate::platform::wayland
