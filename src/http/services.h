#pragma once

#include <functional>

#include "gate/controls.h"

namespace deskgate::http {

// What the routes stand in front of.
struct Services {
  const Clock& clock;
  gate::Gate& gate;
  const gate::Toolbox& toolbox;
  gate::Sessions& sessions;
  gate::Tokens& tokens;
  gate::Controls& controls;
  // Throws no_display.
  std::function<void()> open_panel;
};

}  // namespace deskgate::http
