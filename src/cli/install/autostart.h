// Start at login, by the XDG autostart specification. Unlike a service manager, the session that reads it
// always knows its own display.
#pragma once

namespace deskgate::cli::install {

// False also if the desktop's own settings have turned the entry off, or if it starts another copy.
bool starts_at_login();
void set_start_at_login(bool on);

}  // namespace deskgate::cli::install
