// Connecting a client and disconnecting it, for the command and the panel alike.
#pragma once

#include "cli/clients/changes.h"
#include "setup/assistant.h"

namespace deskgate::cli::clients {

// What has `client` start `program`. Without `hooked`, a hook that is there stays, and follows the program.
Changes changes_to_connect(const Known& client, const std::string& program,
                           std::optional<Hooked> hooked = std::nullopt);
Changes changes_to_disconnect(const Known& client);

// The clients whose settings this user has. One is connected if it has a token and starts `program`.
std::vector<setup::AgentClient> found_clients(const std::string& program);

}  // namespace deskgate::cli::clients
