#include "cli/clients/pairing.h"

#include "base/failure.h"
#include "cli/clients/kept_token.h"

namespace deskgate::cli::clients {
namespace {

namespace fs = std::filesystem;

// A client makes its folder when it first runs. Only Claude Code's file lies in the home folder itself.
bool is_here(const Known& client) {
  const fs::path folder = client.hook ? client.hook->file.parent_path() : client.file.parent_path();
  std::error_code unreadable;
  return fs::exists(client.file, unreadable) || fs::exists(folder, unreadable);
}

}  // namespace

Changes changes_to_connect(const Known& client, const std::string& program, std::optional<Hooked> hooked) {
  Changes changes(client);
  changes.add_server({.program = program, .token_file = KeptToken(client.name).file()});
  changes.set_hook(hooked ? *hooked : changes.hooked(), program);
  return changes;
}

Changes changes_to_disconnect(const Known& client) {
  Changes changes(client);
  changes.remove_server();
  changes.set_hook(Hooked::none, "");
  return changes;
}

std::vector<setup::AgentClient> found_clients(const std::string& program) {
  std::vector<setup::AgentClient> found;
  for (const Known& client : known_clients()) {
    if (!is_here(client)) continue;
    setup::AgentClient& entry = found.emplace_back(setup::AgentClient{client.name, client.title});
    try {
      entry.connected = changes_to_connect(client, program).shown().empty() && KeptToken(client.name).works();
    } catch (const Failure& failure) {
      entry.trouble = failure.what();
    }
  }
  return found;
}

}  // namespace deskgate::cli::clients
