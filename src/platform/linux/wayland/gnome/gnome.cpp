#include "platform/linux/wayland/gnome/gnome.h"

#include <gio/gio.h>
#include <unistd.h>

#include "base/failure.h"
#include "platform/linux/wayland/script_reply.h"
#include "platform/linux/wayland/user_files.h"
#include "procfs/files.h"

namespace deskgate::platform::wayland {
namespace {

constexpr const char* kUuid = "desktop@deskgate";
constexpr Service kBridge{"org.gnome.Shell", "/org/deskgate/Bridge", "org.deskgate.Bridge"};
constexpr Service kShell{"org.gnome.Shell", "/org/gnome/Shell", "org.freedesktop.DBus.Properties"};
// From this version on, an extension is a module.
constexpr std::uint64_t kFirstWithModules = 45;

std::filesystem::path extension_folder() {
  return data_home() / "gnome-shell/extensions" / kUuid;
}

using Settings = std::unique_ptr<GSettings, decltype(&g_object_unref)>;

Settings shell_settings() {
  // GLib would abort for want of it.
  const std::unique_ptr<GSettingsSchema, decltype(&g_settings_schema_unref)> schema(
      g_settings_schema_source_lookup(g_settings_schema_source_get_default(), "org.gnome.shell", 1),
      g_settings_schema_unref);
  if (!schema) fail(Code::unsupported, "The desktop calls itself GNOME, but GNOME Shell is not installed.");
  return {g_settings_new_full(schema.get(), nullptr, nullptr), g_object_unref};
}

std::vector<std::string> list_in(const Settings& settings, const char* key) {
  const std::unique_ptr<char*, decltype(&g_strfreev)> list(g_settings_get_strv(settings.get(), key),
                                                           g_strfreev);
  return {list.get(), list.get() + g_strv_length(list.get())};
}

// The shell's own EnableExtension refuses one that it did not find at login.
void add_to_enabled_extensions() {
  const Settings settings = shell_settings();
  for (const auto& [key, is_listed] :
       {std::pair("enabled-extensions", true), {"disabled-extensions", false}}) {
    const std::vector<std::string> before = list_in(settings, key);
    std::vector<const char*> after;
    for (const std::string& uuid : before) {
      if (uuid != kUuid) after.push_back(uuid.c_str());
    }
    if (is_listed) after.push_back(kUuid);
    after.push_back(nullptr);
    if (g_settings_set_strv(settings.get(), key, after.data()) == 0)
      fail(Code::failed, "GNOME's list of extensions is locked. Ask whoever manages this computer.");
  }
  g_settings_sync();
}

}  // namespace

Compositor::About Gnome::about() const {
  return {.name = "GNOME",
          .terms =
              "It adds a GNOME Shell extension that answers only deskgate. GNOME loads it at the next login.",
          .witness = has_answered_
                         ? "An allow counts only from a physical mouse, keyboard or touch screen."
                         : "Until the extension runs, the card cannot tell a remote desktop's click "
                           "from yours."};
}

bool Gnome::is_enabled() const {
  std::error_code ignored;
  return std::filesystem::exists(extension_folder() / "metadata.json", ignored);
}

void Gnome::enable() {
  renew();
  add_to_enabled_extensions();
}

// Only a loader is copied. The rest of the extension stays beside the daemon.
void Gnome::renew() {
  overlay_keys({});
  const Message reply = bus_.call(kShell, "Get", "ss", "org.gnome.Shell", "ShellVersion");
  const char* text = "";
  if (!reply || sd_bus_message_read(reply.get(), "v", "s", &text) < 0)
    fail(Code::failed, "GNOME Shell did not tell its version: {}", bus_.refusal());
  const std::uint64_t version = procfs::count_in(text);
  const auto loader = part_named(version < kFirstWithModules ? "gnome/loader-43.js" : "gnome/loader.js");
  const std::string code = procfs::read_file(loader);
  if (code.empty()) fail(Code::failed, "{} is missing. Install deskgate again.", loader.string());
  write_whole(extension_folder() / "extension.js", code);
  write_whole(
      extension_folder() / "metadata.json",
      to_text({{"uuid", kUuid},
               {"name", "deskgate"},
               {"description", "Lets deskgate, and nothing else, see and drive the apps that you allow."},
               {"shell-version", json::array{std::to_string(version)}},
               {"bridge", part_named("gnome/bridge.js").string()},
               {"daemon", daemon_program().string()}}));
}

std::optional<Compositor::Trouble> Gnome::trouble() {
  if (try_asking("hello") == true) return std::nullopt;
  const Settings settings = shell_settings();
  if (g_settings_get_boolean(settings.get(), "disable-user-extensions") != 0) {
    return Trouble{"GNOME's extensions are all turned off.",
                   "Run `gsettings set org.gnome.shell disable-user-extensions false`."};
  }
  if (std::ranges::count(list_in(settings, "enabled-extensions"), kUuid) == 0) {
    return Trouble{"deskgate's GNOME Shell extension is turned off.",
                   fmt::format("Run `gnome-extensions enable {}`.", kUuid)};
  }
  return Trouble{"GNOME Shell has not yet loaded deskgate's extension.", "Log out, and in again."};
}

Survey Gnome::survey() {
  return survey_in(ask("survey"));
}

Survey Gnome::seize() {
  return survey_in(ask("seize"));
}

apps::WindowId Gnome::at(apps::Point point, const Survey& /*survey*/) {
  return ask("at", {point.x, point.y}).to_number<apps::WindowId>();
}

void Gnome::draw(const apps::Window& window, Picture& picture) {
  const apps::Rect& part = window.area;
  const int stride = (3 * part.width + 3) / 4 * 4;
  const SharedFile file(static_cast<std::size_t>(stride) * part.height);
  if (ask("draw", {window.id, part.x, part.y, part.width, part.height}, &file) != true)
    fail(Code::stale, "The window closed during the screenshot.");
  picture.draw({file.bytes(), PIXMAN_b8g8r8, part.width, part.height, stride}, part, part);
}

Duration Gnome::user_idle() {
  return std::chrono::milliseconds(ask("userIdle").to_number<std::int64_t>());
}

bool Gnome::clipboard_has(std::string_view type) {
  return (has_answered_ ? ask("clipboardHas", {type}) : try_asking("clipboardHas", {type})) == true;
}

apps::Point Gnome::pointer() {
  return point_in(ask("pointer"));
}

void Gnome::keys(std::span<const KeyEvent> events) {
  json::array pairs;
  for (const KeyEvent& event : events) pairs.push_back(json::array{event.code, event.down});
  ask("keys", pairs);
}

Keymap Gnome::keymap() {
  const json::value state = ask("keyboard");
  if (!client_ || !client_->is_open()) client_.emplace(envoy_);
  return Keymap(client_->keymap(), state.at("group").to_number<std::uint32_t>(),
                state.at("capsLock").as_bool());
}

void Gnome::lend_keys(const std::string& keys) {
  overlay_keys(keys);
  ask("reloadKeymap");
}

// Under a layout with no Latin letters, the shell goes by the US one.
bool Gnome::is_shortcut(const apps::Chord& chord) {
  std::optional<Keymap::Key> key = keymap().key_for(chord);
  if (!key) key = Keymap::us().key_for(chord);
  const apps::Modifiers& held = chord.modifiers;
  return key && ask("isShortcut",
                    {key->code + kKernelOffset, held.shift || key->shift, held.ctrl, held.alt}) == true;
}

// A program could turn the extension off to get round it.
bool Gnome::doubts(apps::Device /*device*/) {
  return try_asking("sawOnlyAPerson") != true && has_answered_;
}

json::value Gnome::ask(std::string_view request, const json::array& arguments, const SharedFile* file) {
  const std::string text = to_text({{"request", request}, {"arguments", arguments}, {"pid", ::getpid()}});
  const Message reply = file == nullptr
                            ? bus_.call(kBridge, "Ask", "s", text.c_str())
                            : bus_.call(kBridge, "AskWithFile", "sh", text.c_str(), file->descriptor());
  if (!reply) {
    fail(Code::unsupported,
         "deskgate's GNOME Shell extension does not answer, so no key, click or picture is possible. It "
         "starts "
         "at the login after it was enabled. Reading, set_value and clicks on elements work.");
  }
  has_answered_ = true;
  return reply_in(next_text(reply));
}

json::value Gnome::try_asking(std::string_view request, const json::array& arguments) {
  try {
    return ask(request, arguments);
  } catch (const Failure&) {
    return nullptr;
  }
}

}  // namespace deskgate::platform::wayland
