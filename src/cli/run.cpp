#include "cli/run.h"

#include <sys/signalfd.h>
#include <sys/socket.h>

#include <csignal>

#include "base/failure.h"
#include "base/finally.h"
#include "cli/clients/kept_token.h"
#include "cli/output.h"
#include "cli/sandbox/doors.h"
#include "cli/sandbox/namespaces.h"
#include "cli/sandbox/terminal.h"
#include "cli/sandbox/warden.h"

namespace deskgate::cli {
namespace {

using sandbox::must;
using sandbox::Words;

// They go to the command, so that this process always gets to clean up.
Descriptor catch_signals() {
  sigset_t signals{};
  for (const int each : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH}) ::sigaddset(&signals, each);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(must(::signalfd(-1, &signals, SFD_CLOEXEC), "catch signals"));
}

Words bubblewrap_command(sandbox::Layout& layout, const sandbox::Options& options) {
  Words command{sandbox::system_program("bwrap", "bubblewrap"),
                "--unshare-user",
                "--unshare-pid",
                "--unshare-net",
                "--unshare-ipc",
                "--unshare-uts",
                "--unshare-cgroup-try",
                "--cap-drop",
                "ALL",
                "--die-with-parent"};
  std::ranges::move(layout.mounts(), std::back_inserter(command));
  command.insert(command.end(), {"--", std::filesystem::read_symlink("/proc/self/exe"), kEnterCommand});
  for (const std::uint16_t port : options.ports) command.push_back(fmt::format("--port={}", port));
  command.emplace_back("--");
  command.insert(command.end(), options.command.begin(), options.command.end());
  return command;
}

class Sandbox {
 public:
  Sandbox(sandbox::Layout& layout, const sandbox::Options& options) : layout_(layout), options_(options) {}

  int run(const Words& environment, const http::Endpoint& daemon) {
    auto [channel, far_end] = sandbox::open_channel();
    const Descriptor name_server = sandbox::memory_file(sandbox::kNameServerFile);
    std::map<int, int> descriptors = terminal_.streams();
    descriptors.insert({{sandbox::kChannel, far_end.get()}, {sandbox::kNameServer, name_server.get()}});
    sandbox::Child bubblewrap(bubblewrap_command(layout_, options_), environment, descriptors);
    far_end = Descriptor();

    std::vector<http::Socket> listeners;
    while (listeners.size() <= options_.ports.size()) listeners.push_back(next_listener(channel));
    sandbox::Namespaces& namespaces = namespaces_.emplace(command_);
    const Finally end([&] { namespaces.end_all(); });
    warden_.emplace(layout_.guards(), namespaces, remark);
    sandbox::forward_to_daemon(std::move(listeners[0]), daemon);
    for (std::size_t place = 0; const std::uint16_t port : options_.ports)
      sandbox::forward_to_loopback(std::move(listeners[++place]), port);
    namespaces.connect_network();
    terminal_.take_keys();
    must(::send(channel.get(), "!", 1, MSG_NOSIGNAL), "start the command");
    while (!attend(bubblewrap)) continue;
    namespaces.end_all();
    return bubblewrap.wait();
  }

 private:
  http::Socket next_listener(const Descriptor& channel) {
    sandbox::Handover handover = sandbox::take_over(channel.get());
    if (!handover.descriptor) {
      fail(Code::unsupported,
           "The sandbox could not be set up, for the reason above, so nothing was started. It needs a kernel "
           "that "
           "lets you make user, mount, process and network namespaces.");
    }
    command_ = handover.sender;
    return http::Socket(std::move(handover.descriptor));
  }

  // Waits for something to happen, and sees to it. True once the command has ended.
  bool attend(const sandbox::Child& bubblewrap) {
    const auto [keys, output] = terminal_.waits();
    std::array<pollfd, 5> waits{{keys,
                                 output,
                                 {signals_.get(), POLLIN, 0},
                                 {bubblewrap.ended(), POLLIN, 0},
                                 {warden_->gone(), POLLIN, 0}}};
    ::poll(waits.data(), waits.size(), -1);
    if (waits[3].revents != 0 || waits[4].revents != 0) return true;

    terminal_.relay({waits[0], waits[1]});
    if (signalfd_siginfo caught{};
        waits[2].revents != 0 && ::read(signals_.get(), &caught, sizeof caught) > 0) {
      if (caught.ssi_signo == SIGWINCH) terminal_.copy_size();
      if (caught.ssi_signo != SIGWINCH) ::kill(-command_, static_cast<int>(caught.ssi_signo));
    }
    return false;
  }

  sandbox::Layout& layout_;
  const sandbox::Options& options_;
  const Descriptor signals_ = catch_signals();
  std::optional<sandbox::Namespaces> namespaces_;
  // It speaks last, when the terminal has been given back.
  std::optional<sandbox::Warden> warden_;
  sandbox::Terminal terminal_;
  // It leads its process group.
  pid_t command_ = 0;
};

int run_and_clean_up(const sandbox::Options& options) {
  sandbox::Layout layout(options);
  const Words environment = layout.environment();
  // The container socket, on which no token can manage the daemon.
  const http::Endpoint daemon{Paths::of_client().container_socket(),
                              clients::KeptToken(layout.caller()).obtain()};
  return Sandbox(layout, options).run(environment, daemon);
}

}  // namespace

void run_in_sandbox(sandbox::Options options) {
  std::ranges::sort(options.ports);
  options.ports.erase(std::ranges::unique(options.ports).begin(), options.ports.end());
  // The doors' threads are still running.
  std::_Exit(run_and_clean_up(options));
}

}  // namespace deskgate::cli
