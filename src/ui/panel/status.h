// How the panel and the tray icon put the state of things.
#pragma once

#include <array>

#include "gate/controls.h"
#include "setup/assistant.h"
#include "setup/updates.h"
#include "ui/kit/icons.h"
#include "ui/panel/services.h"

namespace deskgate::ui {

struct Status {
  Glyph glyph;
  std::string_view words;
};

inline Status status_of(const gate::Overview& overview) {
  constexpr std::array kByState{Status{Glyph::logo, "Idle"}, Status{Glyph::logo_waiting, "Waiting for you"},
                                Status{Glyph::logo_active, "Agent at work"},
                                Status{Glyph::logo_paused, "Paused"}};
  if (!overview.settings.enabled) return {Glyph::logo_paused, "Turned off"};
  return kByState.at(static_cast<std::size_t>(overview.state));
}

inline bool has_update(const Services& services) {
  const setup::Updates* updates = services.setup.updates();
  return updates != nullptr && !updates->status().available.empty();
}

inline std::string pause_label(const gate::Settings& settings) {
  return settings.paused ? "Resume" : "Pause all";
}

}  // namespace deskgate::ui
