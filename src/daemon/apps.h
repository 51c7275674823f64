#pragma once

#include "daemon/core.h"
#include "platform/linux/apps/programs.h"
#include "platform/linux/atspi/registry.h"
#include "platform/linux/x11/capture.h"
#include "platform/linux/x11/clipboard.h"
#include "platform/linux/x11/input.h"
#include "platform/linux/x11/windows.h"
#include "setup/finding.h"
#include "tools/apps/tools.h"

namespace deskgate::daemon {

class AppTools {
 public:
  explicit AppTools(Core& core)
      : desktop_{core.clock,
                 programs_,
                 accessibility_,
                 windows_,
                 input_,
                 clipboard_,
                 capture_,
                 [&core](std::int64_t count) { return core.state.reserve("element", count); },
                 [&core] {
                   const auto names = core.accepted.in_force().deny_apps;
                   return std::vector(names.begin(), names.end());
                 }} {
    apps::add_tools(core.toolbox, desktop_, seat_);
  }

  const apps::Desktop& desktop() const { return desktop_; }

  setup::Findings findings() try {
    windows_.list();
    return {setup::essential({.part = "Windows", .meaning = "Apps' windows can be seen."})};
  } catch (const Failure& failure) {
    return {setup::essential(setup::broken("Windows", failure.what(), "Start deskgate on your desktop."))};
  }

 private:
  platform::Programs programs_;
  platform::atspi::Registry accessibility_;
  platform::x11::Display display_;
  platform::x11::Windows windows_{display_};
  platform::x11::Input input_{display_};
  platform::x11::Clipboard clipboard_{display_};
  platform::x11::Capture capture_;
  const apps::Desktop desktop_;
  apps::Seat seat_;
};

}  // namespace deskgate::daemon
