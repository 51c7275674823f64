// Every family of tools. Each is a class with a file in this folder, which puts its tools in the toolbox.
#pragma once

#include "daemon/core.h"

namespace deskgate::daemon {

struct Tools {
  Core& core;
};

}  // namespace deskgate::daemon
