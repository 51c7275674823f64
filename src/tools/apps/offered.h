// Which apps agents may ask for at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/apps/programs.h"

namespace deskgate::apps {

// Whether `name`, in any letter case, is the app's id, name or program, or one of its aliases.
bool goes_by(const Identity& app, std::string_view name);

// What the app is, as in "a terminal", if it is never offered.
std::optional<std::string_view> never_offered(const Identity& app, const std::vector<std::string>& deny_apps);

// An IDE, a file manager or the like.
bool can_run_commands(const Identity& app);

// It shows file choosers, and consent dialogs, on other apps' behalf.
bool is_portal(const Identity& app);

}  // namespace deskgate::apps
