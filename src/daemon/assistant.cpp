#include "daemon/assistant.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include "base/text.h"
#include "cli/clients/kept_token.h"
#include "cli/clients/pairing.h"
#include "cli/install/autostart.h"
#include "cli/install/installation.h"
#include "cli/install/machine.h"
#include "cli/install/programs.h"

namespace deskgate::daemon {
namespace {

namespace fs = std::filesystem;
using cli::install::Errand;
using cli::install::Installation;
using setup::broken;
using setup::essential;
using setup::Finding;

Finding card(bool is_shown) {
  if (is_shown) return {.part = "Card", .meaning = "deskgate can ask you."};
  return broken("Card", "The daemon has no display, so whatever needs a card is refused.",
                "Run `deskgate quit; deskgate panel` on your desktop. Over SSH, serve with --terminal.");
}

Finding agents(const gate::Settings& settings) {
  if (!settings.enabled) {
    return broken("Agents", "They are turned off.", "In the panel's Settings, let agents use this computer.");
  }
  if (settings.paused) return broken("Agents", "They are paused.", "Run `deskgate resume`.");
  return {.part = "Agents",
          .meaning = fmt::format("They may ask, at the level {}.", name_of(settings.level))};
}

Finding config(const Core& core) {
  const std::string file = core.paths.config_file();
  if (core.accepted.needs_consent()) {
    return broken("Configuration", fmt::format("What loosens in {} is not accepted, so not in force.", file),
                  "Run `deskgate restart`, and accept its card.");
  }
  return {.part = "Configuration",
          .meaning = fs::exists(file) ? file + " was read at the start." : "The defaults hold."};
}

Finding port(const std::string& address, bool is_taken) {
  if (is_taken) {
    return broken("HTTP", address + " is taken, so only the sockets are served.",
                  "Set listen to a free port in config.toml, then run `deskgate restart`.");
  }
  return {.part = "HTTP",
          .meaning = address.empty() ? "Only the sockets are served." : "It listens on loopback."};
}

Finding password() {
  const std::string obstacle = platform::Polkit::obstacle();
  if (obstacle.empty()) return {.part = "Password", .meaning = "polkit can ask for your password."};
  const std::string meaning = fmt::format("Whatever needs your password is refused: {}.", obstacle);
  const std::string action = "org.deskgate.confirm.policy";
  const fs::path folder = "/usr/share/polkit-1/actions";
  if (fs::exists(folder / action) || !fs::exists(folder)) {
    return broken("Password", meaning, "Install polkitd, and run deskgate as an ordinary user.");
  }
  const fs::path& prefix = Installation::own().prefix;
  const fs::path ours = (prefix.empty() ? "packaging" : prefix / "share/polkit-1/actions") / action;
  return broken("Password", meaning,
                fmt::format("Run `sudo install -m 644 '{}' {}`{}.", ours.string(), folder.string(),
                            prefix.empty() ? " in the checkout" : ""));
}

Finding keyring() {
  if (platform::SecretService::answers()) return {.part = "Keyring", .meaning = "Keys can be saved."};
  return broken("Keyring", "No Secret Service answers, so no key can be saved or used.",
                "Install and start GNOME Keyring, KWallet or KeePassXC.");
}

Finding containers(const Paths& paths) {
  platform::Engines engines(paths);
  Finding finding{.part = "Containers",
                  .meaning = "No Docker or Podman is running, so there are none to list."};
  for (const std::string& engine : engines.addresses()) {
    try {
      engines.send({.engine = engine, .path = "/_ping", .patience = 2s}, {});
      return {.part = "Containers", .meaning = "An engine answers, so they can be listed and stopped."};
    } catch (const Failure& failure) {
      if (failure.code() == Code::not_found) continue;
      finding = broken("Containers", failure.what(), "Start that engine, and give your user access to it.");
    }
  }
  return finding;
}

Finding files(const tools::files::Keeper& keeper) {
  if (!keeper.access().switched_on()) return {.part = "Files", .meaning = "The switch is off."};
  const std::size_t folders = keeper.access().folders().size();
  if (folders == 0) {
    return broken("Files", "None of the folders to search exists.",
                  "List yours as folders under [files] in config.toml, then run `deskgate restart`.");
  }
  if (!keeper.progress().value_or(tools::files::Progress()).watching) {
    return broken("Files", "The system's watches have run out, so a changed file is found late.",
                  "Run `sudo sysctl fs.inotify.max_user_watches=1048576`.");
  }
  return {.part = "Files", .meaning = count_of(folders, "folder") + " can be searched."};
}

Finding other_servers(const std::vector<gate::ServerStatus>& servers) {
  const auto down = std::ranges::find(servers, gate::ServerState::down, &gate::ServerStatus::state);
  if (down == servers.end()) {
    return {.part = "Other servers",
            .meaning = servers.empty() ? "config.toml lists none." : "None is down."};
  }
  return broken("Other servers", fmt::format("{} is down. {}", down->name, down->problem),
                fmt::format("Correct [servers.{}] in config.toml, then run `deskgate restart`.", down->name));
}

Finding updating(const setup::Updates* updates) {
  if (updates == nullptr) return {.part = "Updates", .meaning = Installation::own().why_it_cannot_update()};
  const setup::Updates::Status status = updates->status();
  if (!status.trouble.empty()) return broken("Updates", status.trouble, "Try `deskgate update` again.");
  if (status.available.empty()) return {.part = "Updates", .meaning = "No newer version is known."};
  return broken("Updates", fmt::format("Version {} is available.", status.available),
                "Run `deskgate update`.");
}

}  // namespace

Assistant::Assistant(Core& core, Tools& tools, Ending& ending) : core_(core), tools_(tools) {
  const Installation& own = Installation::own();
  if (own.kind == Installation::Kind::tarball) {
    version_in_use_ = Descriptor(::open(own.programs.c_str(), O_RDONLY | O_CLOEXEC));
    ::flock(version_in_use_.get(), LOCK_SH | LOCK_NB);
  }
  if (!own.why_it_cannot_update().empty()) return;
  const auto updater = [&own](const char* step, const std::stop_token& stop) {
    return Errand{.command = {own.newest("deskgate-update"), step}, .stop = stop}.run();
  };
  updates_.emplace(setup::Updates::Parts{.clock = core.clock,
                                         .check = std::bind_front(updater, "check"),
                                         .install =
                                             [updater, &ending](const std::stop_token& stop) {
                                               updater("install", stop);
                                               ending.restart();
                                             },
                                         .on_change = [&core] { core.controls.changes().notify(); },
                                         .daily = core.config.check_for_updates});
}

setup::Findings Assistant::examine() {
  setup::Findings findings{essential(card(shows_cards)), essential(agents(core_.controls.settings()))};
  std::ranges::move(tools_.apps.findings(), std::back_inserter(findings));
  findings.insert(findings.end(), {config(core_), port(core_.config.listen, port_is_taken), password(),
                                   keyring(), containers(core_.paths), files(tools_.files.keeper()),
                                   other_servers(core_.controls.servers())});
  std::ranges::move(cli::install::examine_machine(), std::back_inserter(findings));
  findings.push_back(updating(updates()));
  return findings;
}

std::vector<setup::AgentClient> Assistant::clients() {
  return cli::clients::found_clients(Installation::own().command);
}

void Assistant::set_connected(const std::string& client, bool connected) {
  using namespace cli::clients;
  const Known known = find_client(client);
  const KeptToken token(known.name);
  const Changes changes =
      connected ? changes_to_connect(known, Installation::own().command) : changes_to_disconnect(known);
  if (connected) token.obtain();
  changes.write();
  if (!connected) token.revoke();
}

bool Assistant::starts_at_login() {
  return cli::install::starts_at_login();
}

void Assistant::set_start_at_login(bool on) {
  cli::install::set_start_at_login(on);
}

}  // namespace deskgate::daemon
