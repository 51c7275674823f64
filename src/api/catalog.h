#pragma once

#include <vector>

#include "api/spec.h"

namespace deskgate::api {

// Every built-in tool. `deskgate mcp` lists them from here, even while the daemon is down.
std::vector<Spec> catalog();

}  // namespace deskgate::api
