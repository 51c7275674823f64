#include "platform/linux/proc/processes.h"

#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/descriptor.h"
#include "base/failure.h"
#include "platform/linux/proc/files.h"

namespace deskgate::platform::proc {
namespace {

std::string file_of(system::Pid pid, std::string_view name) {
  return fmt::format("/proc/{}/{}", pid, name);
}

// Whether the link's target had been deleted.
bool strip_deleted(std::string& target) {
  constexpr std::string_view kDeleted = " (deleted)";
  const bool deleted = target.ends_with(kDeleted);
  if (deleted) target.resize(target.size() - kDeleted.size());
  return deleted;
}

std::optional<system::Process> read_process(system::Pid pid) {
  // The fields of proc_pid_stat(5), counted from the one after the name.
  enum Field {
    state = 0,
    parent = 1,
    flags = 6,
    user_time = 11,
    system_time = 12,
    threads = 17,
    start = 19,
    resident = 21
  };
  constexpr unsigned kKernelThread = 0x200000;
  static const auto kTicks = static_cast<double>(::sysconf(_SC_CLK_TCK));
  static const auto kPage = static_cast<double>(::sysconf(_SC_PAGESIZE));

  const std::string line = read_file(file_of(pid, "stat"), 1);
  // The name may itself hold brackets and spaces.
  const std::size_t open = line.find('(');
  const std::size_t close = line.rfind(')');
  if (close == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> fields = words_of(std::string_view(line).substr(close + 1));
  const auto number = [&](Field field) { return number_in(fields[field]); };
  // A process whose first thread has ended looks like a zombie, and lives on.
  if (fields.size() <= resident || ((fields[state] == "Z" || fields[state] == "X") && number(threads) <= 1))
    return std::nullopt;

  system::Process process{.pid = pid,
                          .parent = static_cast<system::Pid>(number(parent)),
                          .name = line.substr(open + 1, close - open - 1),
                          .started = number(start) / kTicks,
                          .cpu_seconds = (number(user_time) + number(system_time)) / kTicks,
                          .memory = static_cast<std::uint64_t>(number(resident) * kPage),
                          .kernel = (static_cast<unsigned>(number(flags)) & kKernelThread) != 0};
  // Node.js names its first thread, and so the process.
  if (process.name.ends_with("MainThread")) {
    std::string program = read_link(file_of(pid, "exe"));
    strip_deleted(program);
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
  system::Particulars particulars{
      .own = ::stat(file_of(pid, "").c_str(), &status) == 0 && status.st_uid == ::geteuid(),
      .program = read_link(file_of(pid, "exe")),
      .folder = read_link(file_of(pid, "cwd"))};
  particulars.program_deleted = strip_deleted(particulars.program);
  std::string command = read_file(file_of(pid, "cmdline"), kMostCommandBytes);
  // A new title leaves padding behind.
  command.resize(command.find_last_not_of('\0') + 1);
  for (std::string_view rest = command; !rest.empty();) particulars.arguments.emplace_back(take(rest, '\0'));
  return particulars;
}

std::uint64_t Processes::disk_bytes(system::Pid pid) {
  const std::string counts = read_file(file_of(pid, "io"), 1);
  return static_cast<std::uint64_t>(number_after(counts, "\nread_bytes:") +
                                    number_after(counts, "\nwrite_bytes:"));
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
