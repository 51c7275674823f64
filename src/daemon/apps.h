#pragma once

#include "daemon/core.h"
#include "daemon/display.h"
#include "platform/linux/apps/programs.h"
#include "platform/linux/atspi/registry.h"
#include "tools/apps/tools.h"

namespace deskgate::daemon {

class AppTools {
 public:
  AppTools(Core& core, Envoy* envoy)
      : display_(envoy, accessibility_),
        desktop_{core.clock,
                 programs_,
                 accessibility_,
                 display_.windows(),
                 display_.input(),
                 display_.clipboard(),
                 display_.capture(),
                 [&core](std::int64_t count) { return core.state.reserve("element", count); },
                 [&core] {
                   const auto names = core.accepted.in_force().deny_apps;
                   return std::vector(names.begin(), names.end());
                 }} {
    apps::add_tools(core.toolbox, desktop_, seat_);
  }

  const apps::Desktop& desktop() const { return desktop_; }
  Display& display() { return display_; }

  setup::Findings findings() {
    setup::Findings findings = display_.findings();
    findings.push_back(setup::essential(
        accessibility_.is_reachable()
            ? setup::Finding{.part = "Accessibility", .meaning = "Apps can be read as text."}
            : setup::broken("Accessibility", "No accessibility bus answers, so apps show only in pictures.",
                            "Install at-spi2-core, and log in again.")));
    return findings;
  }

 private:
  platform::Programs programs_;
  platform::atspi::Registry accessibility_;
  Display display_;
  const apps::Desktop desktop_;
  apps::Seat seat_;
};

}  // namespace deskgate::daemon
