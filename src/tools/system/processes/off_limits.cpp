#include "tools/system/processes/off_limits.h"

#include <filesystem>

#include "tools/apps/offered.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

// By the kernel's names, which have 15 characters at most.
constexpr std::string_view kLoginSession =
    "systemd (sd-pam) init login sshd* gdm* sddm* lightdm* xinit startx startplasma* X Xorg Xwayland Xvfb "
    "Xephyr Xvnc "
    "Xtigervnc Hyprland labwc weston niri dbus-daemon dbus-broker* dbus-run-sessio at-spi* pipewire* "
    "wireplumber "
    "pulseaudio gnome-keyring-d kwalletd* polkit* xdg-desktop-por xdg-document-po xdg-permission-";

}  // namespace

bool is_vital(const apps::Identity& app) {
  const std::optional<std::string_view> what = apps::never_offered(app, {});
  return what == "deskgate itself" || what == "the desktop shell";
}

OffLimits::OffLimits(const Machine& machine, const Census& census)
    : processes_(machine.processes), census_(census), apps_(machine.windowed.apps(census)) {
  for (const Census::Member* at = census.find(processes_.self()); at != nullptr; at = census.parent_of(*at)) {
    lineage_.insert(at->pid);
  }
}

std::optional<std::string> OffLimits::reason(const Census::Member& member) const {
  const Particulars particulars = processes_.particulars(member.pid);
  if (member.kernel || !particulars.own) return "is not the user's own";
  if (member.name.starts_with("deskgate")) return "is part of deskgate";
  if (lineage_.contains(member.pid)) return "is what deskgate runs under";
  const std::string program = std::filesystem::path(particulars.program).filename();
  const bool is_login_shell = !particulars.arguments.empty() && particulars.arguments[0].starts_with('-');
  if (is_login_shell || is_among(member.name, kLoginSession) ||
      is_vital({.id = member.name, .program = program})) {
    return "is part of the login session";
  }
  const Census::Member* owner = app_process_of(member, census_, apps_);
  if (owner != nullptr && processes_.particulars(owner->pid).program == particulars.program) {
    return fmt::format("is the app {} itself, which takes quit_app", shown(apps_.at(owner->pid).name));
  }
  return std::nullopt;
}

}  // namespace deskgate::tools::system
