#include "platform/linux/confined/confined.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/failure.h"
#include "base/paths.h"
#include "platform/linux/confined/helpers.h"

namespace deskgate::platform {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif

// No socket, by any way that there is to get one, and no way out of the process group that is ended.
bool shut_in() {
  constexpr std::uint32_t kX32Calls = 0x40000000;
  std::array<sock_filter, 10> rules{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 0, 7),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kX32Calls, 5, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 4, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 3, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setsid, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
  }};
  const sock_fprog filter{rules.size(), rules.data()};
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) == 0;
}

bool lower_limit(decltype(RLIMIT_AS) resource, rlim_t most) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  return ::setrlimit(resource, &limit) == 0;
}

struct Launch {
  const Job& job;
  std::vector<char*> command;
  std::vector<char*> environment;
  std::vector<int> descriptors;
  int error = 0;
};

bool place(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  // Out of the way first: one may have the number that another is to get.
  for (int& descriptor : descriptors) descriptor = ::fcntl(descriptor, F_DUPFD, count);
  for (int number = 0; number < count; ++number) {
    if (::dup2(descriptors[number], number) < 0) return false;
  }
  return ::close_range(count, ~0U, 0) == 0;
}

// Shares the daemon's memory until it execs, so it makes system calls only.
int become_job(void* given) {
  Launch& launch = *static_cast<Launch*>(given);
  const Job& job = launch.job;
  sigset_t none;
  sigemptyset(&none);
  if (job.background) ::setpriority(PRIO_PROCESS, 0, 19);
  // A job that a job starts is refused this, and stays in the group of the first.
  ::setpgid(0, 0);
  if (::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && place(launch.descriptors) &&
      ::chdir(job.folder.c_str()) == 0 && lower_limit(RLIMIT_DATA, job.memory_bytes) &&
      lower_limit(RLIMIT_FSIZE, job.file_bytes) && lower_limit(RLIMIT_CORE, 0) && shut_in() &&
      ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0) {
    ::execvpe(launch.command[0], launch.command.data(), launch.environment.data());
  }
  launch.error = errno;
  return 127;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string part_of(const Descriptor& file, std::size_t start, std::size_t end) {
  struct stat facts {};
  ::fstat(file.get(), &facts);
  std::string bytes(std::clamp<std::size_t>(facts.st_size, start, end) - start, '\0');
  bytes.resize(
      std::max<ssize_t>(::pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(start)), 0));
  return bytes;
}

[[noreturn]] void fail_as_missing(std::string_view program) {
  for (const Helper& helper : kHelpers) {
    if (std::ranges::count(helper.programs, program) == 0) continue;
    fail(Code::unsupported, "The program {} is not installed. The user can install the package {}.", program,
         helper.package);
  }
  fail(Code::unsupported, "The program {} is not installed.", program);
}

}  // namespace

Descriptor memory_file(std::string_view bytes) {
  Descriptor file(::memfd_create("deskgate", MFD_CLOEXEC));
  if (::pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    fail(Code::failed, "Cannot hold a file in memory: {}.", std::generic_category().message(errno));
  }
  return file;
}

Outcome run_confined(const Job& job, const std::stop_token& stop) {
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor output = memory_file();
  const Descriptor errors = memory_file();
  std::vector<std::string> command = job.command;
  std::vector<std::string> environment = job.environment;
  environment.insert(environment.end(), {"LC_ALL=C.UTF-8", "PATH=" + variable("PATH").value_or("/usr/bin")});
  Launch launch{job,
                pointers_to(command),
                pointers_to(environment),
                {job.input >= 0 ? job.input : nothing.get(), output.get(), errors.get()}};
  launch.descriptors.insert(launch.descriptors.end(), job.more_inputs.begin(), job.more_inputs.end());

  // Unlike fork, this costs the same however large the daemon is.
  std::vector<char> stack(std::size_t{64} * 1024 + command.size() * sizeof(char*) * 2);
  int handle = -1;
  const pid_t pid = ::clone(become_job, stack.data() + stack.size(),
                            CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &launch, &handle);
  if (pid < 0) fail(Code::failed, "Cannot start {}: {}.", command[0], std::generic_category().message(errno));
  const Descriptor process(handle);

  // Until it is waited for, its number is nobody else's.
  const auto end = [pid] {
    ::kill(-pid, SIGKILL);
    ::kill(pid, SIGKILL);
  };
  std::string heard;
  bool ended = false;
  {
    const std::stop_callback on_stop(stop, end);
    pollfd exit{.fd = process.get(), .events = POLLIN};
    for (const Time deadline = Time::clock::now() + job.time; !ended && Time::clock::now() < deadline;) {
      ended = ::poll(&exit, 1, 100) > 0;
      const std::string more = part_of(output, heard.size(), job.file_bytes);
      if (job.on_output && !more.empty()) job.on_output(more);
      heard += more;
    }
  }
  end();
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;

  if (launch.error == ENOENT) fail_as_missing(command[0]);
  if (launch.error != 0) {
    fail(Code::failed, "Cannot start {}: {}.", command[0], std::generic_category().message(launch.error));
  }
  if (stop.stop_requested()) fail(Code::stopped, "The call was stopped.");
  if (!ended) fail(Code::timeout, "{} took more than {} seconds.", command[0], job.time / 1s);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = std::move(heard),
          .errors = part_of(errors, 0, 4096)};
}

}  // namespace deskgate::platform
