#pragma once

#include "gate/gate.h"
#include "gate/sessions.h"

namespace deskgate::http {

// What the routes stand in front of.
struct Services {
  const Clock& clock;
  gate::Gate& gate;
  const gate::Toolbox& toolbox;
  gate::Sessions& sessions;
  gate::Tokens& tokens;
  gate::Rulebook& rulebook;
};

}  // namespace deskgate::http
