#include "cli/install/machine.h"

#include <fmt/ranges.h>
#include <sys/syscall.h>

#include "cli/clients/pairing.h"
#include "cli/install/autostart.h"
#include "cli/install/installation.h"
#include "cli/install/programs.h"
#include "platform/linux/confined/helpers.h"

namespace deskgate::cli::install {
namespace {

using setup::broken;
using setup::Finding;

std::string how_to_install(std::string_view packages) {
  return on_path("apt").empty() ? fmt::format("Install what Debian calls {}.", packages)
                                : fmt::format("Run `sudo apt install {}`.", packages);
}

// The newest call that deskgate makes.
Finding kernel() {
  if (::close_range(~0U, ~0U, 0) == 0) return {.part = "Linux", .meaning = "The kernel is new enough."};
  return broken("Linux", "The kernel lacks calls that deskgate makes.", "Upgrade to Linux 5.9 or later.");
}

Finding own_programs() {
  const std::filesystem::path& folder = Installation::own().programs;
  for (const char* name : {"deskgated", "deskgate-supervisor", "deskgate-extract", "deskgate-file-tools"}) {
    if (!on_path(folder / name).empty()) continue;
    return broken("Programs", fmt::format("{} is missing from {}.", name, folder.string()),
                  "Install deskgate again.");
  }
  return {.part = "Programs", .meaning = fmt::format("They are in {}.", folder.string())};
}

Finding helper(const platform::Helper& helper) {
  const std::string part(helper.part);
  if (!on_path(std::string(helper.programs[0])).empty()) {
    return {.part = part, .meaning = fmt::format("deskgate can {}.", helper.job)};
  }
  return broken(part, fmt::format("deskgate cannot {}.", helper.job), how_to_install(helper.package));
}

Finding confinement() {
  const std::string bubblewrap = sandbox::find_program("bwrap");
  if (bubblewrap.empty() || sandbox::find_program("slirp4netns").empty()) {
    return broken("Sandbox", "deskgate run cannot confine an agent.",
                  how_to_install("bubblewrap slirp4netns"));
  }
  if (::syscall(SYS_mount_setattr, -1, "", 0, nullptr, 0) < 0 && errno == ENOSYS) {
    return broken("Sandbox", "The kernel is too old for deskgate run.", "Upgrade to Linux 5.12 or later.");
  }
  const Errand::Outcome trial = Errand{
      {bubblewrap, "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc",
       "/proc", bubblewrap,
       "--version"}}.attempt();
  if (!trial.succeeded) {
    return broken("Sandbox", "deskgate run cannot confine an agent. " + trial.said,
                  "Have this system allow bwrap to make user namespaces.");
  }
  if (::access("/dev/net/tun", R_OK | W_OK) != 0) {
    return broken("Sandbox", "deskgate run cannot give an agent a network of its own.",
                  "Run `sudo modprobe tun && sudo chmod 666 /dev/net/tun`.");
  }
  return {.part = "Sandbox", .meaning = "deskgate run can confine an agent."};
}

Finding agent_clients() {
  std::vector<std::string> connected;
  const std::vector<setup::AgentClient> found = clients::found_clients(Installation::own().command);
  for (const setup::AgentClient& client : found) {
    if (client.connected) connected.push_back(client.title);
  }
  if (!connected.empty())
    return {.part = "Clients", .meaning = fmt::format("Connected: {}.", fmt::join(connected, ", "))};
  if (found.empty()) return {.part = "Clients", .meaning = "None was found. Any can start deskgate mcp."};
  return broken("Clients", found[0].title + " is here, and not connected.",
                fmt::format("Run `deskgate connect {}`.", found[0].name));
}

Finding login() {
  return {.part = "Start at login",
          .meaning = starts_at_login() ? "It is on." : "It is off. deskgate autostart on turns it on."};
}

}  // namespace

setup::Findings examine_machine() {
  setup::Findings findings{setup::essential(kernel()), own_programs()};
  for (const platform::Helper& each : platform::kHelpers) findings.push_back(helper(each));
  findings.insert(findings.end(), {confinement(), agent_clients(), login()});
  return findings;
}

}  // namespace deskgate::cli::install
