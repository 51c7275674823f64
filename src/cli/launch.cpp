#include "cli/launch.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "base/finally.h"
#include "cli/sandbox/system.h"

namespace deskgate::cli {
namespace {

namespace fs = std::filesystem;
using sandbox::pointers_to;

// Standard input and output carry the protocol, and a client's environment may hold its API key: the child
// gets none of them.
bool succeeds(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  const Finally destroy([&] { ::posix_spawn_file_actions_destroy(&actions); });
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    ::posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  int status = 0;
  return ::posix_spawnp(&child, command[0].c_str(), &actions, nullptr, pointers_to(command).data(),
                        pointers_to(environment).data()) == 0 &&
         ::waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

void become_daemon(std::vector<std::string> arguments) {
  const fs::path daemon = fs::read_symlink("/proc/self/exe").replace_filename("deskgated");
  arguments.insert(arguments.begin(), daemon);
  ::execv(daemon.c_str(), pointers_to(arguments).data());
  fail(Code::failed, "Cannot start {}: {}. It must stand beside `deskgate`.", daemon.string(),
       std::strerror(errno));
}

bool start_service(const http::Client& client) {
  const Paths paths = Paths::of_client();
  const fs::path runtime = paths.runtime.parent_path();
  std::error_code unreadable;
  if (client.endpoint().address != http::local_endpoint().address ||
      !fs::exists(runtime / "systemd", unreadable) ||
      !succeeds({"systemctl", "--user", "--no-block", "start", "deskgate.service"},
                {"XDG_RUNTIME_DIR=" + runtime.string()})) {
    return false;
  }
  for (Duration waited{}; waited < 10s; waited += 20ms) {
    if (client.is_alive()) return true;
    std::this_thread::sleep_for(20ms);
  }
  return false;
}

}  // namespace deskgate::cli
