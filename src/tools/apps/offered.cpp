#include "tools/apps/offered.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace deskgate::apps {
namespace {

// Apps of one sort, known by menu category or by name. Both lists are separated by spaces. A name is matched
// against the program, the id and the id's last part, and a * at its end stands for anything.
struct Sort {
  std::string_view what;
  std::string_view categories;
  std::string_view names;
};

constexpr std::array kNeverOffered{
    Sort{"deskgate itself", "", "deskgate*"},
    Sort{
        "a terminal", "TerminalEmulator ConsoleOnly",
        "xterm uxterm rxvt* urxvt* st stterm foot footclient kitty alacritty wezterm* ghostty konsole "
        "yakuake "
        "gnome-terminal* kgx ptyxis* xfce4-terminal mate-terminal lxterminal qterminal tilix terminator "
        "terminology "
        "guake tilda sakura blackbox* cool-retro-term hyper tabby warp* waveterm putty pterm mlterm roxterm"},
    Sort{"a launcher or script runner", "",
         "rofi dmenu* wofi fuzzel bemenu* krunner ulauncher albert synapse kupfer gmrun xfrun4 "
         "xfce4-appfinder "
         "lxqt-runner autokey* actiona espanso xdotool alacarte menulibre kmenuedit exo-desktop-item-edit "
         "d-feet "
         "d-spy qdbusviewer* accerciser idle idle3 idle-python*"},
    Sort{"a part of the system's settings", "Settings PackageManager",
         "gnome-control-center systemsettings* kcmshell* xfce4-settings* cinnamon-settings* "
         "mate-control-center "
         "lxqt-config* dconf-editor gnome-tweaks gnome-extensions* extension-manager nm-connection-editor "
         "synaptic "
         "gnome-software plasma-discover gparted* gnome-disks flatseal yast*"},
    Sort{"a keyring, password manager or password prompt", "",
         "keepass* bitwarden 1password* enpass lastpass nordpass proton-pass protonpass dashlane keeper* "
         "buttercup "
         "passwordsafe pwsafe secrets qtpass gopass* revelation seahorse kwallet* ksecretd kleopatra gpa "
         "gnome-keyring* gcr-* pinentry* ssh-askpass* x11-ssh-askpass ksshaskpass gnome-ssh-askpass* "
         "lxqt-openssh-askpass gksu* kdesu* lxqt-sudo authenticator otpclient yubico* authy"},
    Sort{
        "a consent dialog", "",
        "polkit* lxpolkit lxqt-policykit* mate-polkit xfce-polkit hyprpolkitagent xdg-desktop-portal* zenity "
        "kdialog yad xmessage opensnitch* usbguard*"},
    Sort{"an agent's client", "",
         "claude claude-desktop claude-code codex* chatgpt* gemini gemini-cli cursor cursor-agent windsurf "
         "kiro "
         "trae antigravity opencode* goose aider copilot lm-studio lmstudio jan cherry-studio cherrystudio "
         "anythingllm*"},
    Sort{"a remote-desktop viewer", "RemoteAccess",
         "remmina vinagre krdc gnome-connections vncviewer xtigervncviewer xtightvncviewer gvncviewer "
         "xfreerdp* "
         "wlfreerdp* sdl-freerdp* rdesktop rustdesk anydesk teamviewer* nxplayer* x2goclient xpra parsec* "
         "moonlight "
         "remote-viewer virt-viewer virt-manager spicy gnome-boxes virtualbox* vmware* vmplayer qemu-system* "
         "xephyr "
         "xnest xwayland scrcpy"},
    Sort{"the desktop shell", "Screensaver",
         "gnome-shell* gnome-session* gnome-panel gnome-flashback mutter* plasmashell kwin* ksmserver* kded* "
         "kscreenlocker* xfce4-panel xfce4-session xfce4-notifyd xfce4-screensaver* xfdesktop xfwm4 cinnamon "
         "cinnamon-screensaver* mate-panel mate-session mate-screensaver* marco budgie-* lxpanel lxqt-panel "
         "lxqt-session lxsession* openbox fluxbox icewm* i3 i3bar i3lock i3-nagbar sway* waybar polybar "
         "tint2 plank "
         "dunst mako xscreensaver* light-locker onboard florence ibus-* fcitx* copyq klipper gpaste* diodon "
         "clipit "
         "parcellite"},
};

constexpr Sort kCommandRunners{"", "IDE Development FileManager",
                               "code code-oss codium vscodium zed zed-editor emacs* gvim vim nvim* neovide "
                               "kate geany sublime_text nautilus "
                               "dolphin thunar nemo caja pcmanfm* krusader doublecmd"};

template <class Predicate>
bool any_word(std::string_view words, Predicate matches) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (matches(word)) return true;
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
  return false;
}

std::array<std::string, 3> known_names(const Identity& app) {
  return {fold(app.program), fold(app.id), fold(app.id.substr(app.id.rfind('.') + 1))};
}

bool is_of(const Sort& sort, const Identity& app, const std::array<std::string, 3>& names) {
  const auto in_category = [&](std::string_view category) {
    return std::ranges::count(app.categories, category) > 0;
  };
  const auto has_name = [&](std::string_view pattern) {
    return std::ranges::any_of(names, [&](const std::string& name) {
      return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                    : name == pattern;
    });
  };
  return any_word(sort.categories, in_category) || any_word(sort.names, has_name);
}

}  // namespace

bool goes_by(const Identity& app, std::string_view name) {
  const std::string wanted = fold(trim(name));
  const auto matches = [&](const std::string& own) { return fold(own) == wanted; };
  return matches(app.id) || matches(app.name) || matches(app.program) ||
         std::ranges::any_of(app.aliases, matches);
}

std::optional<std::string_view> never_offered(const Identity& app,
                                              const std::vector<std::string>& deny_apps) {
  const auto names = known_names(app);
  for (const Sort& sort : kNeverOffered) {
    if (is_of(sort, app, names)) return sort.what;
  }
  const bool denied =
      std::ranges::any_of(deny_apps, [&](const std::string& name) { return goes_by(app, name); });
  return denied ? std::optional<std::string_view>("on the user's deny_apps list") : std::nullopt;
}

bool can_run_commands(const Identity& app) {
  return is_of(kCommandRunners, app, known_names(app));
}

bool is_portal(const Identity& app) {
  return app.program.starts_with("xdg-desktop-portal-");
}

}  // namespace deskgate::apps
