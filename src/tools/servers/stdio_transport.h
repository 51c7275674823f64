#pragma once

#include <filesystem>

#include "mcp/client.h"
#include "tools/commands/shell.h"
#include "tools/masking/key_mask.h"

namespace deskgate::tools::servers {

// Starts a server as a process, which ends with the transport. Its standard error goes to `log`, masked.
std::unique_ptr<mcp::Transport> over_stdio(commands::Shell& shell, commands::Shell::Launch launch,
                                           const std::filesystem::path& log, masking::KeyMask mask,
                                           mcp::Inbox& inbox);

}  // namespace deskgate::tools::servers
