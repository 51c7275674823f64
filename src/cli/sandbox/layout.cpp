#include "cli/sandbox/layout.h"

#include <fstream>
#include <sstream>

#include "base/failure.h"
#include "base/text.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSystemFolders{
    "/usr",   "/etc",   "/opt",    "/bin",       "/sbin",           "/lib",
    "/lib32", "/lib64", "/libx32", "/nix/store", "/home/linuxbrew", "/sys/devices/system/cpu"};
// Where displays, buses, devices and other processes are reached.
constexpr std::array kClosedFolders{"/proc",        "/sys",           "/dev",
                                    "/run/user",    "/run/dbus",      "/run/deskgate",
                                    "/run/systemd", "/tmp/.X11-unix", "/tmp/.ICE-unix"};
constexpr std::array kUsualVariables{
    "TERM",       "COLORTERM",   "NO_COLOR", "LANG",          "LANGUAGE",           "TZ",          "USER",
    "LOGNAME",    "SHELL",       "EDITOR",   "PAGER",         "HTTP_PROXY",         "HTTPS_PROXY", "NO_PROXY",
    "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"};
// Inside, an agent's settings are in their usual place.
constexpr std::array kMovingVariables{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"};

std::string short_name_of(const fs::path& folder) {
  return fmt::format("{:.60}-{:016x}", folder.filename().string(), std::hash<std::string>()(folder));
}

bool is_system(const fs::path& path) {
  return std::ranges::any_of(kSystemFolders, [&](const char* folder) { return is_within(path, folder); });
}

std::vector<fs::path> own_folders(const Paths& paths) {
  std::vector<fs::path> folders{paths.runtime, paths.state, paths.cache, paths.config};
  if (const fs::path runtime = variable("XDG_RUNTIME_DIR").value_or(""); runtime.is_absolute())
    folders.push_back(runtime);
  for (fs::path& folder : folders) folder = fs::weakly_canonical(folder);
  return folders;
}

Words own_environment() {
  return {environ, std::ranges::find(environ, std::unreachable_sentinel, nullptr)};
}

// Empty if it is not set, or if there is no git.
std::string git_setting(const fs::path& project, const char* key) {
  const fs::path git = find_program("git");
  if (git.empty()) return "";
  const Descriptor value = memory_file();
  const Descriptor ignored = memory_file();
  Child({git, "-C", project, "config", "--get", key}, own_environment(),
        {{0, ignored.get()}, {1, value.get()}, {2, ignored.get()}})
      .wait();
  return text_in(value);
}

// From a script's first line. Empty if it is no script.
std::string interpreter_of(const fs::path& program) {
  std::string head(256, '\0');
  std::ifstream(program).read(head.data(), std::ssize(head));
  if (!head.starts_with("#!")) return "";
  std::istringstream words(head.substr(2, head.find('\n') - 2));
  for (std::string word; words >> word;) {
    if (!word.ends_with("/env") && !word.starts_with('-')) return word;
  }
  return "";
}

// A program from npm needs the packages around it, and Cursor's agent the folder that it came in.
fs::path installation_of(const fs::path& program) {
  fs::path above;
  for (const fs::path& part : program) {
    above /= part;
    if (part == "node_modules") return above;
  }
  return program.parent_path().parent_path().filename() == "versions" ? program.parent_path() : program;
}

}  // namespace

std::optional<clients::Known> client_started_by(const std::string& program) {
  for (clients::Known& client : clients::known_clients()) {
    if (!program.empty() && client.belongings.program == fs::path(program).filename())
      return std::move(client);
  }
  return std::nullopt;
}

Layout::Layout(Options options)
    : options_(std::move(options)), client_(client_started_by(options_.command.at(0))) {
  if (options_.name.empty()) {
    std::string program = fs::path(options_.command[0]).filename();
    std::erase_if(program, [](char c) { return !is_word({&c, 1}, "._-"); });
    options_.name = "sandbox-" + program.substr(0, 24);
  }
  project_ = shareable(options_.project, true);
  folders_[project_] = true;
  for (const std::string& folder : options_.shared) folders_[shareable(folder, true)] = true;
  for (const std::string& folder : options_.read_only) folders_[shareable(folder, false)] = false;
  private_home_ = paths_.state / "sandboxes" / short_name_of(project_) / ("home-" + options_.name);
}

Layout::Path Layout::shareable(const std::string& given, bool writable) const {
  std::error_code error;
  Path path = fs::canonical(given, error);
  if (error) fail(Code::not_found, "Cannot share {}: {}.", given, error.message());
  const auto refuse_if = [&](bool holds, const std::string& why) {
    if (holds) fail(Code::blocked, "{} cannot be shared with the sandbox: {}.", path.string(), why);
  };
  refuse_if(is_within(home_, path), "it is, or holds, your home folder. Use a project's own folder");
  std::vector<Path> closed = own_folders(paths_);
  closed.insert(closed.end(), kClosedFolders.begin(), kClosedFolders.end());
  for (const Path& folder : closed) {
    refuse_if(is_within(folder, path) || is_within(path, folder), "that would open " + folder.string());
  }
  refuse_if(!fs::is_directory(path) && (writable || !fs::is_regular_file(path)), "it is not a folder");
  refuse_if(writable && is_guarded_name(path.filename()), "it holds settings that run outside");
  return path;
}

bool Layout::is_writable(const Path& path) const {
  return std::ranges::any_of(folders_,
                             [&](const auto& each) { return each.second && is_within(path, each.first); });
}

Words Layout::environment() const {
  std::map<std::string, std::string> kept;
  Words prefixes = client_ ? client_->belongings.variable_prefixes : Words();
  prefixes.emplace_back("LC_");
  for (const std::string& entry : own_environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    const bool wanted = std::ranges::count(kUsualVariables, name) > 0 ||
                        std::ranges::any_of(prefixes, [&](auto& prefix) { return name.starts_with(prefix); });
    if (wanted && std::ranges::count(kMovingVariables, name) == 0)
      kept[name] = variable(name.c_str()).value_or("");
  }
  // Enough to commit. The rest of git's configuration may hold credentials.
  for (const auto& [key, part] : {std::pair("user.name", "NAME"), std::pair("user.email", "EMAIL")}) {
    const std::string value = git_setting(project_, key);
    if (!value.empty())
      kept[fmt::format("GIT_AUTHOR_{}", part)] = kept[fmt::format("GIT_COMMITTER_{}", part)] = value;
  }
  kept["HOME"] = home_;
  kept["PATH"] = fmt::format("{}:{}", kProgramFolder, variable("PATH").value_or("/usr/bin:/bin"));
  for (const std::string& given : options_.variables) {
    const std::string name = given.substr(0, given.find('='));
    const auto value = name == given ? variable(name.c_str()) : given.substr(name.size() + 1);
    if (!value || name.empty()) fail(Code::invalid_params, "--env names `{}`, which is not set.", name);
    kept[name] = *value;
  }
  Words entries;
  for (const auto& [name, value] : kept) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

Words Layout::mounts() {
  fs::create_directories(private_home_);
  add_system();
  bind("--bind", private_home_, home_);
  add_folders();
  add_program(options_.command[0], true);
  add_settings();
  const Path self = fs::read_symlink("/proc/self/exe");
  bind("--ro-bind", self, self);
  add({"--symlink", self, fmt::format("{}/deskgate", kProgramFolder), "--chdir", project_});
  return mounts_;
}

void Layout::add_system() {
  add({"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp", "--tmpfs", "/run"});
  for (const char* folder : kSystemFolders) bind("--ro-bind-try", folder, folder);
  for (const Path& folder : own_folders(paths_)) {
    if (is_system(folder) && !is_within(folder, home_) && fs::exists(folder)) add({"--tmpfs", folder});
  }
  // The host's name server is often on its loopback, and this file a link into /run.
  std::error_code absent;
  const Path resolver = fs::canonical("/etc/resolv.conf", absent);
  if (!absent) add({"--ro-bind-data", std::to_string(kNameServer), resolver});
}

// A read-only mount does not keep anyone from connecting to a socket in it.
void Layout::add_folders() {
  std::set<Path> sockets;
  std::map<Path, bool> places = folders_;
  for (const auto& [folder, writable] : folders_) {
    if (!fs::is_directory(folder)) continue;
    if (!writable) {
      sockets.merge(Survey(folder).sockets);
      continue;
    }
    const Path record = paths_.state / "sandboxes" / (short_name_of(folder) + ".stand-ins");
    const Guard& guard = guards_.emplace_back(folder, record);
    sockets.insert(guard.survey().sockets.begin(), guard.survey().sockets.end());
    // A mount point cannot be renamed.
    for (const Path& repository : guard.survey().repositories) places.emplace(repository, true);
    for (const Path& path : guard.read_only()) places[path] = false;
  }
  Path closed;
  for (const auto& [place, writable] : places) {
    if (!closed.empty() && is_within(place, closed) && !folders_.contains(place)) continue;
    bind(writable ? "--bind" : "--ro-bind", place, place);
    closed = writable ? Path() : place;
  }
  for (const Path& socket : sockets) bind("--ro-bind", "/dev/null", socket);
}

// A link where the agent can write is not followed here, or it could choose what the next run shows it.
void Layout::add_program(const std::string& name, bool with_interpreter) {
  const Path found = find_program(name, variable("PATH").value_or(""));
  if (found.empty() || name == "deskgate" || is_writable(found) ||
      is_writable(fs::canonical(found.parent_path())))
    return;
  const Path program = fs::canonical(found);
  if (is_writable(program)) return;
  if (!is_system(program)) bind("--ro-bind", installation_of(program), installation_of(program));
  const auto is_shown = [&](const auto& each) { return is_within(found, each.first); };
  if (!is_system(found) && !is_within(found, installation_of(program)) &&
      std::ranges::none_of(folders_, is_shown)) {
    // Not at its own place, where the private home may have something else.
    add({"--symlink", program, Path(kProgramFolder) / found.filename()});
  }
  const std::string interpreter = with_interpreter ? interpreter_of(program) : "";
  if (!interpreter.empty()) add_program(interpreter, false);
}

// They are copied from here inside, where a link that the agent left in its home leads nowhere.
void Layout::add_settings() {
  if (!client_) return;
  for (std::size_t number = 0; const Path& source : client_->belongings.settings) {
    bind("--ro-bind-try", source, fmt::format("{}/{}", kSettingsFolder, number++));
  }
}

void Layout::add(std::initializer_list<std::string> words) {
  mounts_.insert(mounts_.end(), words);
}

// bubblewrap makes the folders that lead to a mount point, and must find no link of the agent's among them.
void Layout::bind(const char* how, const Path& source, const Path& place) {
  if (is_within(place, home_) && place != home_) {
    Path above = private_home_;
    for (const Path& part : place.lexically_relative(home_)) {
      std::error_code absent;
      above /= part;
      if (fs::is_symlink(above, absent)) fs::remove(above);
    }
  }
  add({how, source, place});
}

}  // namespace deskgate::cli::sandbox
