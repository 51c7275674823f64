#pragma once

#include "cli/sandbox/layout.h"

namespace deskgate::cli::sandbox {

// The first program in the sandbox. It hands the listening sockets out to `deskgate run`, waits for the
// network, copies the agent's settings, and becomes the command.
[[noreturn]] void enter(const Options& options);

}  // namespace deskgate::cli::sandbox
