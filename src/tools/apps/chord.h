// Keys as agents name them: "ctrl+shift+s".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deskgate::apps {

struct Modifiers {
  bool ctrl = false;
  bool shift = false;
  bool alt = false;

  bool operator==(const Modifiers&) const = default;
};

struct Chord {
  Modifiers modifiers;
  // A character, or else a key's name as X11 and XKB have it, in lower case.
  char32_t character = 0;
  std::string name;

  bool operator==(const Chord&) const = default;
};

// Both throw invalid_params, or blocked for what every desktop keeps for itself.
std::vector<Chord> parse_chords(std::string_view keys);
Modifiers parse_modifiers(const std::vector<std::string>& names);

[[noreturn]] void refuse_global_shortcut();

// One chord a character.
std::vector<Chord> chords_for(std::string_view text);

}  // namespace deskgate::apps
