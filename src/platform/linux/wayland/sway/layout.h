// What sway's tree and config say.
#pragma once

#include "base/json.h"
#include "platform/linux/wayland/compositor.h"

namespace deskgate::platform::wayland {

struct Output {
  std::string name;
  apps::Rect area;
  int quarter_turns = 0;
  bool mirrored = false;
};

struct Layout {
  // Its first windows stand for the bars. It has no popups, and is locked if nothing has the focus.
  Survey survey;
  std::vector<Output> outputs;
};

Layout layout_in(const json::value& tree);

// Whether a `bindsym` outside any mode names the chord.
bool binds(std::string_view config, const apps::Chord& chord);

}  // namespace deskgate::platform::wayland
