#pragma once

#include "tools/system/storage/bin.h"
#include "tools/system/storage/storage.h"

namespace deskgate::tools::system {

struct Trashing {
  Ground ground;
  Watchdog& watchdog;
  Trash& trash;
  Bin& bin;
};

void add_move_to_trash(gate::Toolbox& toolbox, const Trashing& trashing);

}  // namespace deskgate::tools::system
