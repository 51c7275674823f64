#pragma once

#include <string>

#include "platform/linux/apps/program.h"

namespace deskgate::platform {

// What vouches for the program's bytes, in words for the card. Throws stale if the program has changed.
std::string publisher_of(const Program& program);

}  // namespace deskgate::platform
