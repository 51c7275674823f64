#include "base/paths.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace deskgate {
namespace {

namespace fs = std::filesystem;

// The specification has a relative path ignored.
std::optional<fs::path> folder(const Environment& environment, const char* name) {
  const fs::path path = environment(name).value_or("");
  return path.is_absolute() ? std::optional(path) : std::nullopt;
}

fs::path account_home() {
  const passwd* account = ::getpwuid(::geteuid());
  return account != nullptr ? account->pw_dir : "/";
}

fs::path login_runtime() {
  return fs::path("/run/user") / std::to_string(::geteuid());
}

fs::path link_to_runtime(const Paths& paths) {
  return paths.home / ".local/state/deskgate/runtime";
}

fs::path link_to_state(const Paths& paths) {
  return paths.runtime / "state";
}

void follow(const fs::path& link, fs::path& path) {
  std::error_code absent;
  fs::path target = fs::read_symlink(link, absent);
  if (!absent) path = std::move(target);
}

}  // namespace

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

Paths Paths::of(const Environment& environment) {
  const std::optional<Path> given_home = folder(environment, "HOME");
  const Path home = given_home ? *given_home : account_home();
  const auto ours = [&](const char* name, const Path& usual) {
    return folder(environment, name).value_or(usual) / "deskgate";
  };
  const Path state = ours("XDG_STATE_HOME", home / ".local/state");
  std::error_code unreadable;
  return {
      .home = home,
      .runtime = ours("XDG_RUNTIME_DIR", fs::exists(login_runtime(), unreadable) ? login_runtime() : state),
      .state = state,
      .cache = ours("XDG_CACHE_HOME", home / ".cache"),
      .config = ours("XDG_CONFIG_HOME", home / ".config")};
}

Paths Paths::of_client(const Environment& environment) {
  Paths paths = of(environment);
  if (!folder(environment, "XDG_RUNTIME_DIR")) follow(link_to_runtime(paths), paths.runtime);
  follow(link_to_state(paths), paths.state);
  return paths;
}

void Paths::prepare() const {
  for (const Path& own : {state, runtime}) {
    fs::create_directories(own);
    fs::permissions(own, fs::perms::owner_all);
  }
  // Containers run as any user. The folder above keeps this machine's other users out.
  fs::create_directory(container_socket().parent_path());
  fs::permissions(container_socket().parent_path(), static_cast<fs::perms>(0755));
  fs::remove(link_to_state(*this));
  fs::create_directory_symlink(state, link_to_state(*this));

  // With a read-only home the daemon still serves every client that has XDG_RUNTIME_DIR.
  std::error_code read_only;
  const Path link = link_to_runtime(*this);
  fs::remove(link, read_only);

  fs::create_directories(link.parent_path(), read_only);
  fs::create_directory_symlink(runtime, link, read_only);
}

}  // namespace deskgate
