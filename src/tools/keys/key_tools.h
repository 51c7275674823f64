#pragma once

#include "gate/history.h"
#include "gate/keys.h"
#include "gate/toolbox.h"
#include "tools/keys/web.h"

namespace deskgate::tools::keys {

struct Parts {
  const gate::Keys& keys;
  gate::History& history;
  Web& web;
};

// list_saved_keys and http_request.
void add_tools(gate::Toolbox& toolbox, const Parts& parts);

}  // namespace deskgate::tools::keys
