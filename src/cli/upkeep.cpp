#include "cli/upkeep.h"

#include "base/version.h"
#include "cli/install/autostart.h"
#include "cli/install/installation.h"
#include "cli/install/machine.h"
#include "cli/install/programs.h"
#include "cli/output.h"
#include "http/client.h"

namespace deskgate::cli {
namespace {

using install::Errand;
using install::Installation;
using setup::Finding;

// The daemon's own program says why it would not start.
Finding absent_daemon(const http::Client& client) {
  Finding finding{.part = "Daemon",
                  .works = false,
                  .meaning = fmt::format("It is not running at {}, so nothing is known of the desktop.",
                                         client.endpoint().url()),
                  .fix = "Run `deskgate panel`, which starts it.",
                  .essential = true};
  const Errand::Outcome trial = Errand{{Installation::own().programs / "deskgated", "--check"}}.attempt();
  if (!trial.succeeded) {
    finding.meaning = "It is not running, and cannot start. " + trial.said;
    finding.fix = "Put that right, then run `deskgate panel`.";
  }
  return finding;
}

setup::Findings examine() {
  const http::Client client(http::locate());
  Finding daemon{.part = "Daemon", .works = false, .essential = true};
  try {
    setup::Findings findings = setup::findings_in(client.post("/v1/manage/doctor", "{}"));
    const std::string running = cell(client.status().at("version"));
    findings.insert(
        findings.begin(),
        {.part = "Daemon", .meaning = fmt::format("Version {} is running.", running), .essential = true});
    if (running != version()) {
      findings.push_back(
          {.part = "Version",
           .works = false,
           .meaning = fmt::format("The daemon is {}, and this command {}.", running, version()),
           .fix = "Run `deskgate restart`."});
    }
    return findings;
  } catch (const http::Unreachable&) {
    daemon = absent_daemon(client);
  } catch (const Failure& failure) {
    daemon.meaning = failure.what();
    daemon.fix = failure.code() == Code::unauthorized
                     ? "Run `deskgate doctor` on the desktop itself, with no DESKGATE_ variable set."
                     : "Kill deskgated, then run `deskgate panel`.";
  }
  setup::Findings findings = install::examine_machine();
  findings.insert(findings.begin(), daemon);
  return findings;
}

void print_findings(const setup::Findings& findings) {
  std::size_t width = 0;
  for (const Finding& finding : findings) width = std::max(width, finding.part.size());
  for (const Finding& finding : findings) {
    print(fmt::format("{:3} {:{}}  {}", finding.works ? "ok" : "FIX", cell(finding.part.c_str()), width,
                      cell(finding.meaning.c_str())));
    if (!finding.fix.empty()) print(fmt::format("{:{}}{}", "", width + 6, cell(finding.fix.c_str())));
  }
}

}  // namespace

void doctor(bool as_json) {
  const setup::Findings findings = examine();
  as_json ? print(printable(to_text(setup::to_json(findings)))) : print_findings(findings);
  const Finding verdict = setup::verdict_on(findings);
  if (!verdict.works) fail(Code::failed, "{}", verdict.meaning);
  if (!as_json) print("\n" + verdict.meaning);
}

void autostart(const std::string& state) {
  if (!state.empty()) install::set_start_at_login(state == "on");
  print(install::starts_at_login() ? "deskgate starts at login." : "deskgate does not start at login.");
}

void update_installation(bool only_check) {
  const Installation& own = Installation::own();
  if (const std::string why = own.why_it_cannot_update(); !why.empty()) fail(Code::unsupported, "{}", why);

  const auto [succeeded, said] =
      Errand{{own.newest("deskgate-update"), only_check ? "check" : "install"}}.attempt();
  if (!succeeded) fail(Code::failed, "{}\nVersion {} stays installed.", said, version());
  if (said.empty()) return print(fmt::format("Version {} is the newest.", version()));
  if (only_check) return print(fmt::format("Version {} is available. `deskgate update` installs it.", said));

  print(fmt::format("Version {} is installed.", said));
  const http::Client daemon(http::local_endpoint());
  if (!daemon.is_alive()) return;
  daemon.post("/v1/manage/restart", "{}");
  print("The daemon restarts once no card or call is waiting.");
}

}  // namespace deskgate::cli
