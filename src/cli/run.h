#pragma once

#include "cli/sandbox/layout.h"

namespace deskgate::cli {

// The command that `run_in_sandbox` starts deskgate with, inside.
inline constexpr const char* kEnterCommand = "enter-sandbox";

// Exits with the command's own code. If any part of the sandbox cannot be had, the command never starts.
[[noreturn]] void run_in_sandbox(sandbox::Options options);

}  // namespace deskgate::cli
