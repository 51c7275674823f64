#include "platform/linux/wayland/user_files.h"

#include <glib.h>
#include <xkbcommon/xkbcommon.h>

#include <memory>

#include "base/failure.h"
#include "procfs/process.h"

namespace deskgate::platform::wayland {
namespace {

namespace fs = std::filesystem;

fs::path system_xkb_folder() {
  const std::shared_ptr<xkb_context> context(xkb_context_new(XKB_CONTEXT_NO_FLAGS), xkb_context_unref);
  if (!context) fail(Code::unsupported, "The keyboard layouts are missing. Install xkb-data.");
  return xkb_context_include_path_get(context.get(), xkb_context_num_include_paths(context.get()) - 1);
}

}  // namespace

fs::path data_home() {
  return g_get_user_data_dir();
}

fs::path daemon_program() {
  static const fs::path kProgram = procfs::executable_of(::getpid()).path;
  return kProgram;
}

fs::path part_named(std::string_view name) {
  return daemon_program().replace_filename("desktops") / name;
}

void write_whole(const fs::path& file, const std::string& text) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  if (g_file_set_contents_full(file.c_str(), text.data(), static_cast<gssize>(text.size()),
                               G_FILE_SET_CONTENTS_CONSISTENT, 0644, nullptr) == 0) {
    fail(Code::failed, "Cannot write {}.", file.string());
  }
}

fs::path xkb_folder() {
  return fs::path(g_get_user_config_dir()) / "xkb";
}

// Every keymap ends with inet(evdev). Ours stands in for it, and includes the system's by another name.
void overlay_keys(const std::string& keys) {
  constexpr std::string_view kMark = "// deskgate writes this for a moment, while an agent types.";
  const fs::path ours = xkb_folder() / "symbols/inet";
  const fs::path original = xkb_folder() / "symbols/deskgate-inet";
  std::error_code error;
  if (fs::exists(ours, error) && !procfs::read_file(ours).starts_with(kMark)) {
    if (keys.empty()) return;
    fail(Code::unsupported,
         "{} is the user's own, so only what the keyboard layout has can be typed by keys.", ours.string());
  }
  fs::remove(ours, error);
  fs::remove(original, error);
  if (keys.empty()) return;
  fs::create_directories(ours.parent_path(), error);
  fs::create_symlink(system_xkb_folder() / "symbols/inet", original, error);
  if (error) fail(Code::failed, "Cannot write {}: {}.", original.string(), error.message());
  write_whole(ours, fmt::format("{}\nxkb_symbols \"evdev\" {{\ninclude \"deskgate-inet(evdev)\"\n{}}};\n",
                                kMark, keys));
}

}  // namespace deskgate::platform::wayland
