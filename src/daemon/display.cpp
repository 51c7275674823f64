#include "daemon/display.h"

#include "base/failure.h"
#include "base/paths.h"
#include "platform/linux/wayland/gnome/gnome.h"
#include "platform/linux/wayland/kde/kwin.h"
#include "platform/linux/wayland/sway/sway.h"

namespace deskgate::daemon {
namespace {

namespace wayland = platform::wayland;
using setup::broken;
using setup::essential;

std::unique_ptr<wayland::Compositor> find_compositor(Envoy& envoy) {
  const std::string names = ':' + variable("XDG_CURRENT_DESKTOP").value_or("") + ':';
  if (names.find(":GNOME:") != std::string::npos) return std::make_unique<wayland::Gnome>(envoy);
  if (names.find(":KDE:") != std::string::npos) return std::make_unique<wayland::Kwin>(envoy);
  if (!variable("SWAYSOCK").value_or("").empty()) return std::make_unique<wayland::Sway>(envoy);
  return nullptr;
}

setup::Finding control_of(wayland::Desktop& desktop) {
  constexpr const char* kPart = "Windows";
  constexpr std::string_view kLess =
      "Agents can read apps and press their buttons, but send no keys or clicks "
      "and take no pictures.";
  const wayland::Desktop::Turn compositor = desktop.compositor();
  if (!compositor) {
    return essential(broken(kPart, fmt::format("deskgate does not know this Wayland desktop. {}", kLess),
                            "For those, log in to GNOME, KDE Plasma, sway or an X11 session."));
  }
  const wayland::Compositor::About about = compositor->about();
  setup::Finding finding{.part = kPart,
                         .meaning = about.name + " on Wayland gives windows, input and pictures."};
  const std::string button = "Enable on " + about.name;
  if (!compositor->is_enabled()) {
    finding = broken(kPart, fmt::format("{} Enabling them takes your consent. {}", kLess, about.terms),
                     fmt::format("Run `deskgate panel`, and click “{}” on its Setup page.", button));
    finding.remedy = {button, [&desktop] { desktop.compositor()->enable(); }};
  } else if (const std::optional<wayland::Compositor::Trouble> trouble = compositor->trouble()) {
    finding = broken(kPart, trouble->cause, trouble->fix);
    if (trouble->is_slight) return finding;
  }
  return essential(finding);
}

setup::Findings wayland_findings(wayland::Desktop& desktop) {
  setup::Finding control = control_of(desktop);
  const wayland::Desktop::Turn compositor = desktop.compositor();
  return {std::move(control),
          {.part = "Who clicked",
           .meaning = compositor ? compositor->about().witness
                                 : "This desktop does not tell a window who clicked. Only an accessibility "
                                   "action is known not to be yours."}};
}

}  // namespace

std::unique_ptr<Envoy> envoy_to_wayland() {
  // The variable can outlive the session that set it.
  wl_display* display = variable("WAYLAND_DISPLAY") ? wl_display_connect(nullptr) : nullptr;
  if (display == nullptr) return nullptr;
  wl_display_disconnect(display);
  return std::make_unique<Envoy>();
}

Display::Display(Envoy* envoy, apps::Accessibility& accessibility)
    : wayland_(envoy == nullptr
                   ? nullptr
                   : std::make_unique<wayland::Desktop>(*envoy, accessibility, find_compositor(*envoy))) {}

setup::Findings Display::findings() try {
  if (wayland_) return wayland_findings(*wayland_);
  windows_.list();
  return {essential({.part = "Windows", .meaning = "X11 gives windows, input and pictures."}),
          {.part = "Who clicked", .meaning = "An allow counts only from a physical mouse or keyboard."}};
} catch (const Failure& failure) {
  return {essential(broken("Windows", failure.what(), "Start deskgate on your desktop."))};
}

}  // namespace deskgate::daemon
