#pragma once

#include <stop_token>

#include "base/clock.h"

namespace deskgate {

// Sleeps. False if `stop` came first.
bool rest(Duration duration, const std::stop_token& stop = {});

}  // namespace deskgate
