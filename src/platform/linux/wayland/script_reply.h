// What the scripts inside GNOME Shell and KWin answer with.
#pragma once

#include "base/json.h"
#include "platform/linux/wayland/compositor.h"

namespace deskgate::platform::wayland {

// Throws failed if the script answers that it did.
json::value reply_in(const std::string& text);

apps::Point point_in(const json::value& pair);
apps::Rect rect_in(const json::value& four);
Survey survey_in(const json::value& reply);

}  // namespace deskgate::platform::wayland
