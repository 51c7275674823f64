#include "cli/launch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "cli/install/installation.h"
#include "cli/install/programs.h"
#include "cli/manage.h"
#include "setup/finding.h"

namespace deskgate::cli {
namespace {

namespace fs = std::filesystem;
using install::Errand;
using sandbox::must;

bool has_display() {
  return !variable("DISPLAY").value_or("").empty() || !variable("WAYLAND_DISPLAY").value_or("").empty();
}

bool is_own(const http::Endpoint& endpoint) {
  return endpoint.address == http::local_endpoint().address;
}

// A client's environment may hold its API key, so systemctl gets none of it.
bool tell_service(const std::string& verb) {
  const fs::path runtime = Paths::of_client().runtime.parent_path();
  std::error_code unreadable;
  return fs::exists(runtime / "systemd", unreadable) &&
         Errand{{"systemctl", "--user", verb, "deskgate.service"}, {"XDG_RUNTIME_DIR=" + runtime.string()}}
             .attempt()
             .succeeded;
}

// An agent may have had the service started where the manager knew of no display. That daemon can show no
// card, and must not stand in the way of one that can.
void replace_blind_service() {
  const http::Client client(http::local_endpoint());
  if (!tell_service("is-active") || !client.is_alive()) return;
  const setup::Findings findings = setup::findings_in(client.post("/v1/manage/doctor", "{}"));
  const auto card = std::ranges::find(findings, "Card", &setup::Finding::part);
  if (card != findings.end() && !card->works) tell_service("stop");
}

bool wait_for(const std::function<bool()>& condition, Duration patience) {
  for (Duration waited{}; waited < patience; waited += 20ms) {
    if (condition()) return true;
    std::this_thread::sleep_for(20ms);
  }
  return false;
}

// In this session and not as a service, since the service manager may not know the display.
void start_in_background() {
  replace_blind_service();
  const Paths paths = Paths::of();
  const auto answers = [] { return http::Client(http::local_endpoint()).is_alive(); };
  if (answers()) return;

  fs::create_directories(paths.state);
  const std::string log_file = paths.state / "daemon.log";
  const Descriptor log(must(::open(log_file.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600),
                            "write " + log_file));
  const pid_t daemon = must(::fork(), "start the daemon");
  if (daemon == 0) {
    ::setsid();
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(log.get(), stream);
    ::close_range(STDERR_FILENO + 1, ~0U, 0);
    fs::current_path("/");
    become_daemon({});
  }
  wait_for([&] { return answers() || ::waitpid(daemon, nullptr, WNOHANG) != 0; }, 60s);
  // After a double click it ends because another has just started.
  if (!wait_for(answers, 2s)) fail(Code::failed, "The daemon did not start. {}", sandbox::text_in(log));
}

}  // namespace

void become_daemon(std::vector<std::string> arguments) {
  if (has_display() || std::ranges::count(arguments, "--terminal") > 0) replace_blind_service();
  const fs::path daemon = install::Installation::own().programs / "deskgated";
  arguments.insert(arguments.begin(), daemon);
  ::execv(daemon.c_str(), sandbox::pointers_to(arguments).data());
  fail(Code::failed, "Cannot start {}: {}. It must stand beside `deskgate`.", daemon.string(),
       std::strerror(errno));
}

bool start_service(const http::Client& client) {
  return is_own(client.endpoint()) && tell_service("start") &&
         wait_for([&] { return client.is_alive(); }, 10s);
}

void quit() {
  change("quit", {});
  // Its socket closes some time before another daemon could start.
  const Descriptor lock(::open((Paths::of_client().runtime / "daemon.lock").c_str(), O_RDONLY | O_CLOEXEC));
  if (!wait_for([&] { return ::flock(lock.get(), LOCK_SH | LOCK_NB) == 0; }, 30s)) {
    throw Failure(Code::timeout, "The daemon has not ended yet.", Effect::unknown);
  }
}

void with_windows(const std::function<void()>& command) {
  try {
    return command();
  } catch (const Failure& failure) {
    const bool is_lacking =
        dynamic_cast<const http::Unreachable*>(&failure) != nullptr || failure.code() == Code::no_display;
    if (!is_lacking || !has_display() || !is_own(http::locate())) throw;
  }
  try {
    start_in_background();
    command();
  } catch (const Failure& failure) {
    // Whoever clicked the desktop entry sees no standard error.
    if (::isatty(STDERR_FILENO) == 0) Errand{{"notify-send", "--", "deskgate", failure.what()}}.attempt();
    throw;
  }
}

}  // namespace deskgate::cli
