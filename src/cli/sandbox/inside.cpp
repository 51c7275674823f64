#include "cli/sandbox/inside.h"

#include <linux/keyctl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "base/failure.h"
#include "cli/clients/changes.h"
#include "http/socket.h"

namespace deskgate::cli::sandbox {
namespace {

// The newer file wins, so a login that the agent has refreshed lasts. Links to what is not shared are left
// out.
void copy_newer(const std::filesystem::path& from, const std::filesystem::path& to) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (fs::is_directory(from, absent)) {
    for (const fs::path& each : fs::directory_iterator(from)) copy_newer(each, to / each.filename());
  } else if (fs::is_regular_file(from, absent) &&
             fs::last_write_time(from) > fs::last_write_time(to, absent)) {
    fs::create_directories(to.parent_path());
    fs::remove(to);
    fs::copy_file(from, to);
    fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  }
}

void settle(const clients::Known& client) {
  for (std::size_t number = 0; const std::filesystem::path& place : client.belongings.settings) {
    copy_newer(fmt::format("{}/{}", kSettingsFolder, number++), place);
  }
  clients::Changes changes(client);
  changes.add_server({.program = std::filesystem::read_symlink("/proc/self/exe")});
  changes.write();
}

void hand_out_listeners(const Options& options) {
  hand_over(kChannel, http::Socket::listen(std::filesystem::path(kSocket)).fd());
  for (const std::uint16_t port : options.ports) {
    try {
      hand_over(kChannel, http::Socket::listen(http::Authority{"127.0.0.1", std::to_string(port)}).fd());
    } catch (const std::system_error& error) {
      fail(Code::failed, "Cannot offer port {} in the sandbox: {}.", port, error.code().message());
    }
  }
}

}  // namespace

void enter(const Options& options) {
  must(::setsid(), "start a session");
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::isatty(stream) != 0) ::ioctl(stream, TIOCSCTTY, 0);
  }
  // No namespace divides the kernel's keyring of the login session.
  if (::syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr) < 0 && errno != ENOSYS && errno != EPERM) {
    must(-1, "leave the session's keyring");
  }
  hand_out_listeners(options);
  if (char ready = 0; ::read(kChannel, &ready, 1) != 1) std::_Exit(1);
  ::closefrom(kChannel);

  if (const auto client = client_started_by(options.command[0])) settle(*client);
  const std::string& name = options.command[0];
  ::execvp(name.c_str(), pointers_to(options.command).data());
  // A link that was named by its path is on the PATH here.
  const std::filesystem::path linked = kProgramFolder / std::filesystem::path(name).filename();
  if (errno == ENOENT) ::execv(linked.c_str(), pointers_to(options.command).data());
  fail(Code::not_found, "Cannot start `{}` in the sandbox: {}. --read shares the folders that it needs.",
       name, std::generic_category().message(errno));
}

}  // namespace deskgate::cli::sandbox
