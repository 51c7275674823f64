// Starting the daemon.
#pragma once

#include <string>
#include <vector>

#include "http/client.h"

namespace deskgate::cli {

// Replaces this process with the daemon, a program of its own because it links Qt.
[[noreturn]] void become_daemon(std::vector<std::string> arguments);

// Has the user's service manager start the daemon, and waits for it. False if there is no such service, or
// if `client` looks for the daemon elsewhere.
bool start_service(const http::Client& client);

// Returns once the daemon has ended.
void quit();

// Runs a command that opens a window. If it finds no daemon with a display, and this process has one, it
// starts the daemon in the background first.
void with_windows(const std::function<void()>& command);

}  // namespace deskgate::cli
