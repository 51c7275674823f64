#include "platform/linux/proc/processes.h"

#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/descriptor.h"
#include "base/failure.h"
#include "procfs/files.h"
#include "procfs/process.h"

namespace deskgate::platform::proc {
namespace {

using namespace procfs;

std::optional<system::Process> read_process(system::Pid pid) {
  std::optional<Stat> stat = stat_of(pid);
  if (!stat || stat->ended) return std::nullopt;
  system::Process process{.pid = pid,
                          .parent = stat->parent,
                          .name = std::move(stat->name),
                          .started = stat->started,
                          .cpu_seconds = stat->cpu_seconds,
                          .memory = stat->resident_bytes,
                          .kernel = stat->kernel};
  // Node.js names its first thread, and so the process.
  if (process.name.ends_with("MainThread")) {
    const std::string program = executable_of(pid).path;
    if (!program.empty()) process.name = std::filesystem::path(program).filename();
  }
  return process;
}

class PidDescriptor : public system::HeldProcess {
 public:
  explicit PidDescriptor(Descriptor process) : process_(std::move(process)) {}

  bool has_ended() const override {
    pollfd ended{process_.get(), POLLIN, 0};
    return ::poll(&ended, 1, 0) > 0;
  }
  // One that was suspended, as by Ctrl+Z, hears nothing until it goes on.
  void ask_to_end() override {
    send(SIGTERM);
    send(SIGCONT);
  }
  void kill() override { send(SIGKILL); }

 private:
  void send(int signal) const { ::syscall(SYS_pidfd_send_signal, process_.get(), signal, nullptr, 0); }

  Descriptor process_;
};

}  // namespace

std::vector<system::Process> Processes::list() {
  std::vector<int> pids = numbered_in("/proc");
  std::ranges::sort(pids);
  std::vector<system::Process> processes;
  for (const system::Pid pid : pids) {
    if (auto process = read_process(pid)) processes.push_back(std::move(*process));
  }
  return processes;
}

system::Particulars Processes::particulars(system::Pid pid) {
  constexpr std::size_t kMostCommandBytes = 32'768;
  struct stat status {};
  Executable executable = executable_of(pid);
  system::Particulars particulars{
      .own = ::stat(file_of(pid, "").c_str(), &status) == 0 && status.st_uid == ::geteuid(),
      .program = std::move(executable.path),
      .folder = read_link(file_of(pid, "cwd"))};
  particulars.program_deleted = executable.deleted;
  particulars.arguments = arguments_of(pid, kMostCommandBytes);
  return particulars;
}

std::uint64_t Processes::disk_bytes(system::Pid pid) {
  const std::string counts = read_file(file_of(pid, "io"), 1);
  return count_after(counts, "\nread_bytes:") + count_after(counts, "\nwrite_bytes:");
}

std::unique_ptr<system::HeldProcess> Processes::hold(const system::Process& process) {
  Descriptor held(static_cast<int>(::syscall(SYS_pidfd_open, process.pid, 0)));
  if (!held && errno != ESRCH && errno != EINVAL)
    fail(Code::failed, "Cannot hold process {}: {}.", process.pid, std::generic_category().message(errno));
  // The pid may have passed to another process since it was listed.
  const std::optional<system::Process> now = read_process(process.pid);
  return held && now && now->started == process.started ? std::make_unique<PidDescriptor>(std::move(held))
                                                        : nullptr;
}

system::Pid Processes::self() {
  return ::getpid();
}

double Processes::uptime() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

}  // namespace deskgate::platform::proc
