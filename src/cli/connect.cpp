#include "cli/connect.h"

#include "base/failure.h"
#include "cli/clients/kept_token.h"
#include "cli/clients/pairing.h"
#include "cli/install/installation.h"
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
  std::optional<Hooked> hooked;
  if (options.hook || options.hook_all) hooked = options.hook_all ? Hooked::every : Hooked::asked;
  const clients::Changes changes =
      clients::changes_to_connect(client, install::Installation::own().command, hooked);
  if (options.only_print) return show_changes(changes);

  clients::KeptToken(client.name).obtain();
  const bool changed = write_changes(changes);
  print(fmt::format("{} is connected, as the caller `{}`. {}", client.title, client.name,
                    changed ? "Restart it if it is running." : "Its files needed no change."));
  if (changes.hooked() != Hooked::none && !client.hook->advice.empty()) print(client.hook->advice);
}

void disconnect(const ConnectOptions& options) {
  const clients::Known client = clients::find_client(options.client);
  const clients::Changes changes = clients::changes_to_disconnect(client);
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
