#include "platform/linux/apps/program.h"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <set>

#include "platform/linux/apps/glib_text.h"
#include "procfs/process.h"

namespace deskgate::platform {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> strings_in(const fs::path& file) {
  std::vector<std::string> strings;
  return boost::split(strings, contents_of(file), [](char byte) { return byte == '\0'; });
}

std::optional<Program> file_at(const fs::path& path, const fs::path& content) {
  struct stat running {};
  struct stat on_disk {};
  if (::stat(content.c_str(), &running) != 0 || !S_ISREG(running.st_mode)) return std::nullopt;
  const bool exists = ::stat(path.c_str(), &on_disk) == 0 && on_disk.st_dev == running.st_dev;
  const bool was_upgraded = running.st_nlink == 0 && running.st_uid == 0 && on_disk.st_uid == 0;
  return Program{.name = path.filename(),
                 .path = path,
                 .content = content,
                 .is_at_path = exists && (on_disk.st_ino == running.st_ino || was_upgraded),
                 .stamp = stamp_of(running)};
}

std::optional<Program> file_at(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return file_at(real, real);
}

bool is_interpreter(std::string_view name) {
  static const std::set<std::string_view> kInterpreters{
      "python",    "pypy",   "perl",        "ruby",           "lua",
      "luajit",    "node",   "nodejs",      "deno",           "bun",
      "electron",  "gjs",    "gjs-console", "java",           "mono",
      "mono-sgen", "dotnet", "wish",        "tclsh",          "php",
      "guile",     "racket", "qml",         "qmlscene",       "sh",
      "dash",      "bash",   "wine",        "wine-preloader", "wine64-preloader"};
  return kInterpreters.contains(name.substr(0, name.find_last_not_of("0123456789.") + 1));
}

// The first argument that is no option, unless an option brings the code.
std::optional<Program> script_in(const std::vector<std::string>& command, const fs::path& folder) {
  if (command.empty()) return std::nullopt;
  const bool is_gjs = fs::path(command.front()).filename().string().starts_with("gjs");
  for (auto word = command.begin() + 1; word != command.end(); ++word) {
    if (*word == "-c" || *word == "-e" || (*word == "-m" && !is_gjs)) break;
    if (!word->starts_with('-')) return file_at(folder / *word);
  }
  return std::nullopt;
}

double start_of(apps::Pid pid) {
  return procfs::stat_of(pid).value_or(procfs::Stat{}).started;
}

// A script is read once, so one that has changed since is not what runs. Root's are a package's upgrade.
bool changed_since_start(const Program& script, apps::Pid pid) {
  const auto seconds = [](const timespec& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  timespec now{};
  timespec uptime{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  ::clock_gettime(CLOCK_BOOTTIME, &uptime);
  // The kernel rounds the start down to a tick.
  const double started =
      seconds(now) - seconds(uptime) + start_of(pid) + 1.0 / static_cast<double>(::sysconf(_SC_CLK_TCK));
  struct stat status {};
  return ::stat(script.content.c_str(), &status) != 0 ||
         (seconds(status.st_ctim) > started && !script.path.string().starts_with("/usr/"));
}

Program script_of(apps::Pid pid, const Program& interpreter) {
  const std::optional<Program> script = script_in(procfs::arguments_of(pid), procfs::file_of(pid, "cwd"));
  if (script && !changed_since_start(*script, pid)) return *script;
  return {.form = Program::Form::unknown,
          .name = script ? script->name : interpreter.name,
          .path = script ? script->path : fs::path(),
          .stamp = fmt::format("process {}, started at {}", pid, start_of(pid))};
}

std::optional<Program> flatpak_of(const fs::path& process) {
  const std::unique_ptr<GKeyFile, void (*)(GKeyFile*)> info(g_key_file_new(), g_key_file_unref);
  if (g_key_file_load_from_file(info.get(), (process / "root/.flatpak-info").c_str(), G_KEY_FILE_NONE,
                                nullptr) == 0)
    return std::nullopt;
  const auto value = [&](const char* group, const char* key) {
    return take_string(g_key_file_get_string(info.get(), group, key, nullptr));
  };
  const fs::path folder = fs::path(value("Instance", "app-path")).parent_path();
  std::error_code error;
  // A build that was never installed has no remote to vouch for it.
  if (!fs::exists(folder / "deploy", error)) return std::nullopt;
  return deployed(Program::Form::flatpak, value("Application", "name"), folder);
}

// Snaps are mounted under /snap, or where a distribution has no such folder, under /var/lib/snapd/snap.
std::optional<Program> snap_of(const Program& program) {
  for (const fs::path root : {"/snap", "/var/lib/snapd/snap"}) {
    const fs::path inside = program.path.lexically_relative(root);
    const std::vector<fs::path> parts(inside.begin(), inside.end());
    if (parts.size() > 2 && parts[0] != "..")
      return deployed(Program::Form::snap, parts[0], root / parts[0] / parts[1]);
  }
  return std::nullopt;
}

// An AppImage's runtime mounts the image, and says where in the environment, which children inherit.
std::optional<Program> app_image_of(apps::Pid pid, const Program& program) {
  struct statfs filesystem {};
  if (::statfs(program.content.c_str(), &filesystem) != 0 || filesystem.f_type != FUSE_SUPER_MAGIC)
    return std::nullopt;
  const std::vector<std::string> environment = strings_in(procfs::file_of(pid, "environ"));
  const auto variable = [&](std::string_view prefix) {
    const auto found = std::ranges::find_if(
        environment, [&](const std::string& entry) { return entry.starts_with(prefix); });
    return found == environment.end() ? "" : found->substr(prefix.size());
  };
  const std::string folder = variable("APPDIR=");
  if (folder.empty() || !program.path.string().starts_with(folder + '/')) return std::nullopt;
  std::optional<Program> image = file_at(variable("APPIMAGE="));
  if (!image || changed_since_start(*image, pid)) return std::nullopt;
  // The image's own name holds its version, and would hide a terminal or a password manager.
  image->name = program.name;
  return image;
}

}  // namespace

std::string stamp_of(const struct stat& status) {
  return fmt::format("{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

Program deployed(Program::Form form, std::string name, const fs::path& folder) {
  return {.form = form, .name = std::move(name), .path = folder, .stamp = folder};
}

std::optional<Program> program_of(apps::Pid pid) {
  const fs::path process = fmt::format("/proc/{}", pid);
  std::optional<Program> program = file_at(procfs::executable_of(pid).path, process / "exe");
  if (!program) return std::nullopt;
  if (auto flatpak = flatpak_of(process)) return flatpak;
  if (auto image = app_image_of(pid, *program)) return image;
  if (is_interpreter(program->name)) program = script_of(pid, *program);
  return snap_of(*program).value_or(*program);
}

std::optional<Program> program_for(const std::vector<std::string>& command) {
  const auto first = std::ranges::find_if(command, [](const std::string& word) {
    return fs::path(word).filename() != "env" && word.find('=') == std::string::npos &&
           !word.starts_with('-');
  });
  if (first == command.end()) return std::nullopt;
  std::optional<Program> program = file_at(take_string(g_find_program_in_path(first->c_str())));
  if (!program || !is_interpreter(program->name)) return program;
  return script_in({first, command.end()}, g_get_home_dir());
}

}  // namespace deskgate::platform
