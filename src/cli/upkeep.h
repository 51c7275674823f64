// The commands that look after the installation.
#pragma once

#include <string>

namespace deskgate::cli {

// Throws, after printing, unless the main job can run.
void doctor(bool as_json);
// "on", "off", or nothing to show which it is.
void autostart(const std::string& state);
void update_installation(bool only_check);

}  // namespace deskgate::cli
