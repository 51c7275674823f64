#include "platform/linux/apps/desktop_entries.h"

#include <gio/gdesktopappinfo.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include "base/failure.h"
#include "base/finally.h"
#include "platform/linux/apps/glib_text.h"

namespace deskgate::platform {
namespace {

namespace fs = std::filesystem;

using AppInfo = std::unique_ptr<GDesktopAppInfo, void (*)(gpointer)>;

AppInfo load(const fs::path& file) {
  return {g_desktop_app_info_new_from_filename(file.c_str()), g_object_unref};
}

std::vector<fs::path> application_folders() {
  std::vector<fs::path> folders{fs::path(g_get_user_data_dir()) / "applications"};
  for (const gchar* const* folder = g_get_system_data_dirs(); *folder != nullptr; ++folder)
    folders.push_back(fs::path(*folder) / "applications");
  return folders;
}

bool starts_with_shebang(const fs::path& file) {
  std::ifstream stream(file);
  return stream.get() == '#' && stream.get() == '!';
}

std::optional<Program> program_in(GDesktopAppInfo* info, const fs::path& file,
                                  const std::vector<std::string>& command) {
  const auto value = [&](const char* key) { return take_string(g_desktop_app_info_get_string(info, key)); };
  std::error_code error;
  if (const std::string flatpak = value("X-Flatpak"); !flatpak.empty()) {
    // The entry is a link to export/share/applications in the deployment.
    const fs::path folder =
        fs::canonical(file, error).parent_path().parent_path().parent_path().parent_path();
    if (fs::exists(folder / "deploy", error)) return deployed(Program::Form::flatpak, flatpak, folder);
  }
  if (const std::string snap = value("X-SnapInstanceName");
      !snap.empty() && file.string().starts_with("/var/lib/snapd/")) {
    return deployed(Program::Form::snap, snap,
                    fs::path("/snap") / snap / fs::read_symlink(fs::path("/snap") / snap / "current", error));
  }
  return program_for(command);
}

std::optional<DesktopEntry> read_entry(const fs::path& file, std::string id) {
  const AppInfo info = load(file);
  if (!info || g_desktop_app_info_get_is_hidden(info.get()) != 0) return std::nullopt;
  GAppInfo* app = G_APP_INFO(info.get());
  const auto value = [&](const char* key) {
    return take_string(g_desktop_app_info_get_string(info.get(), key));
  };
  gchar** words = nullptr;
  g_shell_parse_argv(value("Exec").c_str(), nullptr, &words, nullptr);
  const std::vector<std::string> command = take_strings(words);
  std::optional<Program> program = program_in(info.get(), file, command);
  if (!program || command.empty()) return std::nullopt;

  DesktopEntry entry{
      .file = file,
      .id = std::move(id),
      .name = g_app_info_get_name(app),
      .icon = value("Icon"),
      .categories = take_strings(g_desktop_app_info_get_string_list(info.get(), "Categories", nullptr)),
      .program = std::move(*program),
      .command_name = fs::path(command.front()).filename(),
      .has_options = std::any_of(command.begin() + 1, command.end(),
                                 [](const std::string& word) { return !word.starts_with('%'); }),
      .takes_files = g_app_info_supports_files(app) != 0 || g_app_info_supports_uris(app) != 0,
      .shown = g_app_info_should_show(app) != 0};
  entry.is_script = entry.program.form == Program::Form::file && starts_with_shebang(entry.program.path);
  if (g_desktop_app_info_get_boolean(info.get(), "Terminal") != 0)
    entry.categories.emplace_back("ConsoleOnly");
  return entry;
}

// The app outlives the daemon, and starts with none of its signals blocked or ignored.
// An entry that knows its file may be started through D-Bus: by another command than it names, and with no
// word of a failure.
AppInfo load_to_execute(const fs::path& file) {
  const std::unique_ptr<GKeyFile, void (*)(GKeyFile*)> keys(g_key_file_new(), g_key_file_unref);
  g_key_file_load_from_file(keys.get(), file.c_str(), G_KEY_FILE_NONE, nullptr);
  return {g_desktop_app_info_new_from_keyfile(keys.get()), g_object_unref};
}

// An entry that takes one file starts a process for each. `first` is the shared_future for the first of them.
void watch(GDesktopAppInfo* /*info*/, GPid child, gpointer first) {
  std::packaged_task reap([child] {
    int status = 0;
    TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  });
  if (auto& status = *static_cast<std::shared_future<int>*>(first); !status.valid())
    status = reap.get_future();
  std::thread(std::move(reap)).detach();
}

void detach(gpointer /*unused*/) {
  ::setsid();
  g_chdir(g_get_home_dir());
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
}

}  // namespace

bool DesktopEntry::starts(const Program& running) const {
  if (program.form == Program::Form::flatpak || program.form == Program::Form::snap)
    return running.form == program.form && running.name == program.name;
  const std::string path = program.path;
  if (running.path == path || running.path == path + ".bin" || running.path == path + "-bin") return true;
  if (!is_script || running.form != Program::Form::file) return false;
  // Browsers are started by a script of the same name, or by one beside them in a folder of their own.
  const fs::path folder = program.path.parent_path();
  return running.name == command_name ||
         (running.path.parent_path() == folder && path.starts_with("/opt/") && folder.filename() != "bin");
}

std::vector<DesktopEntry> read_desktop_entries() {
  std::vector<DesktopEntry> entries;
  std::set<std::string> seen;
  for (const fs::path& folder : application_folders()) {
    std::error_code error;
    for (fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied, error),
         end;
         file != end; file.increment(error)) {
      std::string id = file->path().lexically_relative(folder).replace_extension();
      std::ranges::replace(id, '/', '-');
      if (file->path().extension() != ".desktop" || !seen.insert(id).second) continue;
      if (auto entry = read_entry(file->path(), std::move(id))) entries.push_back(std::move(*entry));
    }
  }
  std::ranges::sort(entries, {}, [](const DesktopEntry& entry) {
    return std::tuple(!entry.shown, entry.has_options, entry.id.size(), entry.id);
  });
  return entries;
}

std::string desktop_entries_stamp() {
  std::string stamp;
  for (const fs::path& folder : application_folders()) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) == 0) stamp += stamp_of(status);
  }
  return stamp;
}

std::shared_future<int> launch(const DesktopEntry& entry, const std::vector<std::string>& files) {
  const AppInfo info = load_to_execute(entry.file);
  if (!info) fail(Code::stale, "{} is no longer installed.", entry.name);
  GList* uris = nullptr;
  GError* error = nullptr;
  GAppLaunchContext* context = g_app_launch_context_new();
  // It is for the daemon's own windows, and would hide some of another Qt program's.
  g_app_launch_context_unsetenv(context, "QT_WAYLAND_USE_BYPASSWINDOWMANAGERHINT");
  const Finally release([&] {
    g_object_unref(context);
    g_list_free_full(uris, g_free);
    g_clear_error(&error);
  });
  for (const std::string& file : files)
    uris = g_list_append(uris, g_filename_to_uri(file.c_str(), nullptr, nullptr));
  std::shared_future<int> first;
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                              G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL);
  if (g_desktop_app_info_launch_uris_as_manager(info.get(), uris, context, flags, detach, nullptr, watch,
                                                &first, &error) == 0) {
    fail(Code::failed, "{} could not be started: {}.", entry.name, error->message);
  }
  return first;
}

}  // namespace deskgate::platform
