#include "cli/connect.h"

#include "base/failure.h"
#include "cli/clients/changes.h"
#include "cli/clients/kept_token.h"
#include "cli/output.h"

namespace deskgate::cli {
namespace {

using clients::Hooked;

void show_changes(const clients::Changes& changes) {
  print(changes.shown().empty() ? "There is nothing to change." : printable(changes.shown()));
}

bool write_changes(const clients::Changes& changes) {
  const std::vector<std::filesystem::path> files = changes.write();
  for (const std::filesystem::path& file : files) print(printable("Changed " + file.string()));
  return !files.empty();
}

}  // namespace

void connect(const ConnectOptions& options) {
  const clients::Known client = clients::find_client(options.client);
  const clients::KeptToken token(client.name);
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  clients::Changes changes(client);
  changes.add_server({.program = program, .token_file = token.file()});
  // A hook that is there stays, and follows the program if that has moved.
  const Hooked hooked = options.hook_all ? Hooked::every : options.hook ? Hooked::asked : changes.hooked();
  changes.set_hook(hooked, program);
  if (options.only_print) return show_changes(changes);

  token.obtain();
  const bool changed = write_changes(changes);
  print(fmt::format("{} is connected, as the caller `{}`. {}", client.title, client.name,
                    changed ? "Restart it if it is running." : "Its files needed no change."));
  if (hooked != Hooked::none && !client.hook->advice.empty()) print(client.hook->advice);
}

void disconnect(const ConnectOptions& options) {
  const clients::Known client = clients::find_client(options.client);
  clients::Changes changes(client);
  changes.remove_server();
  changes.set_hook(Hooked::none, "");
  if (options.only_print) return show_changes(changes);

  const bool changed = write_changes(changes);
  try {
    const bool revoked = clients::KeptToken(client.name).revoke();
    print(client.title + (changed || revoked ? " is disconnected." : " was not connected."));
  } catch (const Failure& failure) {
    throw Failure(
        failure.code(),
        fmt::format("{} no longer starts deskgate, but its token is not revoked. Run this again when "
                    "the daemon answers: `deskgate status` says why it does not.",
                    client.title),
        Effect::partial);
  }
}

}  // namespace deskgate::cli
