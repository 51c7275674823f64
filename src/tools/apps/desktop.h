#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "tools/apps/accessibility.h"
#include "tools/apps/display.h"
#include "tools/apps/programs.h"

namespace deskgate::apps {

// Returns the first of `count` numbers that were never returned before, not even before a restart.
using ReserveIndexes = std::function<std::int64_t(std::int64_t count)>;

// All that the app tools work with.
struct Desktop {
  const Clock& clock;
  Programs& programs;
  Accessibility& accessibility;
  Windows& windows;
  Input& input;
  Clipboard& clipboard;
  Capture& capture;
  ReserveIndexes reserve_indexes;
  std::function<std::vector<std::string>()> deny_apps;
};

}  // namespace deskgate::apps
