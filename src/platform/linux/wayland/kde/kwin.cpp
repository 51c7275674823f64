#include "platform/linux/wayland/kde/kwin.h"

#include <fcntl.h>
#include <poll.h>
#include <wayland-protocols.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/failure.h"
#include "platform/linux/wayland/script_reply.h"
#include "platform/linux/wayland/user_files.h"
#include "procfs/files.h"

namespace deskgate::platform::wayland {
namespace {

constexpr Service kLayouts{"org.kde.keyboard", "/Layouts", "org.kde.KeyboardLayouts"};
constexpr Service kShortcuts{"org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel"};
constexpr Service kScreenshots{"org.kde.KWin", "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2"};
constexpr Service kEffects{"org.kde.KWin", "/Effects", "org.freedesktop.DBus.Properties"};

std::filesystem::path entry_file() {
  return data_home() / "applications/org.deskgate.KWin.desktop";
}

std::string entry_text() {
  return fmt::format(R"([Desktop Entry]
Type=Application
Name=deskgate
NoDisplay=true
Exec="{}"
X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input,org_kde_kwin_keystate
X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2
)",
                     boost::replace_all_copy(daemon_program().string(), "\n", "\\n"));
}

// As Qt numbers a key with its modifiers.
int qt_key(const apps::Chord& chord) {
  constexpr int kNamed = 0x01000000;
  static const std::map<xkb_keysym_t, int> kNames{
      {XKB_KEY_Escape, 0x00}, {XKB_KEY_Tab, 0x01},    {XKB_KEY_BackSpace, 0x03}, {XKB_KEY_Return, 0x04},
      {XKB_KEY_Insert, 0x06}, {XKB_KEY_Delete, 0x07}, {XKB_KEY_Home, 0x10},      {XKB_KEY_End, 0x11},
      {XKB_KEY_Left, 0x12},   {XKB_KEY_Up, 0x13},     {XKB_KEY_Right, 0x14},     {XKB_KEY_Down, 0x15},
      {XKB_KEY_Prior, 0x16},  {XKB_KEY_Next, 0x17},   {XKB_KEY_Menu, 0x55}};
  const xkb_keysym_t symbol = symbol_of(chord);
  const int key = chord.name.empty() ? static_cast<int>(xkb_keysym_to_utf32(xkb_keysym_to_upper(symbol)))
                  : kNames.contains(symbol) ? kNamed + kNames.at(symbol)
                                            : kNamed + 0x30 + static_cast<int>(symbol - XKB_KEY_F1);
  const apps::Modifiers& held = chord.modifiers;
  return key + (held.shift ? 0x02000000 : 0) + (held.ctrl ? 0x04000000 : 0) + (held.alt ? 0x08000000 : 0);
}

// The whole numbers of a dictionary of variants.
std::map<std::string, int> numbers_in(const Message& reply) {
  std::map<std::string, int> numbers;
  sd_bus_message_enter_container(reply.get(), 'a', "{sv}");
  while (sd_bus_message_enter_container(reply.get(), 'e', "sv") > 0) {
    if (sd_bus_message_read(reply.get(), "v", "u", &numbers[next_text(reply)]) < 0)
      sd_bus_message_skip(reply.get(), "v");
    sd_bus_message_exit_container(reply.get());
  }
  return numbers;
}

// Short if the writer stops.
std::vector<char> read_pipe(const Descriptor& pipe, std::size_t size) {
  std::vector<char> bytes(size);
  std::size_t filled = 0;
  for (pollfd readable{.fd = pipe.get(), .events = POLLIN}; filled<size&& ::poll(&readable, 1, 5000)> 0;) {
    const ssize_t count = ::read(pipe.get(), &bytes[filled], size - filled);
    if (count <= 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

}  // namespace

Kwin::Line::Line(Envoy& envoy)
    : client(envoy),
      input(client->require<org_kde_kwin_fake_input>(org_kde_kwin_fake_input_interface, 4)),
      locks(client->require<org_kde_kwin_keystate>(org_kde_kwin_keystate_interface)) {
  static constexpr org_kde_kwin_keystate_listener kListener{
      [](void* line, org_kde_kwin_keystate*, std::uint32_t key, std::uint32_t state) {
        if (key == 0) static_cast<Line*>(line)->caps_lock = state != 0;
      }};
  org_kde_kwin_keystate_add_listener(locks, &kListener, this);
  org_kde_kwin_fake_input_authenticate(input, "deskgate", "Operates the apps that you allow");
}

// KWin decides once for a connection, so one that it refused is not kept.
Kwin::Line& Kwin::line() {
  if (!line_ || !line_->client.is_open()) line_.emplace(envoy_);
  return *line_;
}

Compositor::About Kwin::about() const {
  return {.name = "KDE Plasma",
          .terms =
              "It adds a hidden desktop entry by which KWin grants input and pictures to deskgate alone. "
              "Keys for what your layout lacks work from the next login.",
          .witness =
              "KWin does not tell a window who clicked. An accessibility action does not count, but a "
              "click by a remote desktop that you have allowed does."};
}

bool Kwin::is_enabled() const {
  std::error_code ignored;
  return std::filesystem::exists(entry_file(), ignored);
}

void Kwin::enable() {
  std::error_code ignored;
  std::filesystem::create_directories(xkb_folder(), ignored);
  write_whole(entry_file(), entry_text());
}

void Kwin::renew() {
  overlay_keys({});
  if (procfs::read_file(entry_file()) != entry_text()) enable();
}

std::optional<Compositor::Trouble> Kwin::trouble() try {
  survey();
  const Service introspection{kScreenshots.name, kScreenshots.path, "org.freedesktop.DBus.Introspectable"};
  if (next_text(bus_.call(introspection, "Introspect")).find("CaptureWindow") != std::string::npos)
    return std::nullopt;
  return Trouble{"KWin takes no pictures, since it does not draw with OpenGL. All else works.",
                 "Install the driver for your graphics card.", true};
} catch (const Failure& failure) {
  return Trouble{failure.what(), "Log out, and in again."};
}

Survey Kwin::survey_by(std::string_view request) {
  // From here on, the user's input is noticed.
  user_idle();
  const std::vector<apps::Window> x11 = xwayland_.windows();
  json::array ids;
  for (const apps::Window& window : x11) ids.emplace_back(window.id);
  Survey survey = survey_in(script_.ask(request, ids));
  xwayland_.complete(survey, x11);
  survey.locked = screen_is_locked(bus_);
  return survey;
}

Survey Kwin::seize() {
  constexpr std::array<std::string_view, 6> kTakeInput{"overview",    "windowview", "desktopgrid",
                                                       "tileseditor", "cube",       "colorpicker"};
  Survey survey = survey_by("seize");
  if (const Message active = bus_.call(kEffects, "Get", "ss", "org.kde.kwin.Effects", "activeEffects")) {
    sd_bus_message_enter_container(active.get(), 'v', "as");
    sd_bus_message_enter_container(active.get(), 'a', "s");
    for (std::string effect; !(effect = next_text(active)).empty();)
      survey.shell_has_input |= std::ranges::count(kTakeInput, effect) > 0;
  }
  if (survey.shell_has_input) std::erase_if(survey.windows, std::mem_fn(&apps::Window::popup));
  return survey;
}

void Kwin::draw(const apps::Window& window, Picture& picture) {
  const std::string handle = window.id >= Xwayland::kPopup
                                 ? std::to_string(window.id - Xwayland::kPopup)
                                 : std::string(script_.ask("handleOf", {window.id}).as_string());
  std::array<int, 2> ends{-1, -1};
  ::pipe2(ends.data(), O_CLOEXEC);
  const Descriptor pipe(ends[0]);
  ::fcntl(pipe.get(), F_SETPIPE_SZ, 1 << 20);
  const Message reply = bus_.call(kScreenshots, "CaptureWindow", "sa{sv}h", handle.c_str(), 1,
                                  "include-shadow", "b", 0, Descriptor(ends[1]).get());
  if (!reply) {
    const bool is_gone = bus_.refusal().find("window") != std::string::npos;
    fail(is_gone ? Code::stale : Code::unsupported, "KWin gave no picture{}: {}",
         is_gone ? "" : ", which takes OpenGL", bus_.refusal());
  }
  std::map<std::string, int> about = numbers_in(reply);
  const auto [width, height, stride] = std::tuple(about["width"], about["height"], about["stride"]);
  std::vector<char> bytes = read_pipe(pipe, static_cast<std::size_t>(stride) * height);
  // With a shadow or without, by KWin's version. Where that is KWin's own, it lies evenly around.
  const apps::Rect& around = width == window.area.width ? window.area : window.with_frame;
  const apps::Rect place{around.x + (around.width - width) / 2, around.y + (around.height - height) / 2,
                         width, height};
  picture.draw({bytes, PIXMAN_a8r8g8b8, width, height, stride}, place, window.area);
}

bool Kwin::clipboard_has(std::string_view type) {
  return line_ ? line().client.clipboard_has(type) : Client(envoy_).clipboard_has(type);
}

apps::Point Kwin::pointer() {
  return point_in(script_.ask("pointer"));
}

// KWin 6 holds the pointer back for 100 pixels where it crosses to another output.
void Kwin::move_pointer(apps::Point point) {
  constexpr int kMostTries = 8;
  is_astray_ = true;
  for (int tries = 0; tries < kMostTries && is_astray_; ++tries) {
    line().activity.excluding([&] {
      org_kde_kwin_fake_input_pointer_motion_absolute(line_->input, wl_fixed_from_int(point.x),
                                                      wl_fixed_from_int(point.y));
    });
    is_astray_ = pointer() != point;
  }
}

void Kwin::button(std::uint32_t code, bool down) {
  if (down && is_astray_) fail(Code::blocked, "The desktop kept the pointer from reaching that point.");
  line().activity.excluding([&] { org_kde_kwin_fake_input_button(line_->input, code, down ? 1 : 0); });
}

void Kwin::wheel(apps::Point notches) {
  line().activity.excluding([&] {
    org_kde_kwin_fake_input_axis(
        line_->input, notches.x == 0 ? WL_POINTER_AXIS_VERTICAL_SCROLL : WL_POINTER_AXIS_HORIZONTAL_SCROLL,
        wl_fixed_from_int(kMotionOfANotch * (notches.x + notches.y)));
  });
}

void Kwin::keys(std::span<const KeyEvent> events) {
  line().activity.excluding([&] {
    for (const KeyEvent& event : events)
      org_kde_kwin_fake_input_keyboard_key(line_->input, event.code, event.down ? 1 : 0);
  });
}

// KWin 5 has this service only where there are several layouts.
std::uint32_t Kwin::layout() {
  return next<std::uint32_t>(bus_.call(kLayouts, "getLayout"), 'u');
}

Keymap Kwin::keymap() {
  org_kde_kwin_keystate_fetch(line().locks);
  const std::string text = line_->client.keymap();
  return Keymap(text, layout(), line_->caps_lock);
}

void Kwin::lend_keys(const std::string& keys) {
  const std::uint32_t before = layout();
  overlay_keys(keys);
  sd_bus_emit_signal(bus_.get(), "/Layouts", "org.kde.keyboard", "reloadConfig", "");
  // KWin takes the signal first, and goes back to the first layout.
  pointer();
  if (before != 0) bus_.call(kLayouts, "setLayout", "u", before);
}

bool Kwin::is_shortcut(const apps::Chord& chord) {
  const Message action = bus_.call(kShortcuts, "action", "i", qt_key(chord));
  return action && sd_bus_message_enter_container(action.get(), 'a', "s") > 0 && !next_text(action).empty();
}

}  // namespace deskgate::platform::wayland
