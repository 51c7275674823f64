#include "cli/sandbox/namespaces.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "base/failure.h"
#include "procfs/process.h"

namespace deskgate::cli::sandbox {
namespace {

Descriptor open_namespace(pid_t pid, const char* kind) {
  const std::string path = fmt::format("/proc/{}/ns/{}", pid, kind);
  return Descriptor(must(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "open " + path));
}

}  // namespace

std::string system_program(const std::string& name, std::string_view package) {
  std::string path = find_program(name);
  if (path.empty()) fail(Code::unsupported, "The sandbox needs {}. Install the package {}.", name, package);
  return path;
}

// The process itself may be in a second user namespace, which has no say over the others.
Namespaces::Namespaces(pid_t inside)
    : network_(open_namespace(inside, "net")),
      mounts_(open_namespace(inside, "mnt")),
      owner_(must(::ioctl(network_.get(), NS_GET_USERNS), "find the sandbox's user namespace")),
      first_process_(must(::syscall(SYS_pidfd_open, procfs::parent_of(inside), 0), "watch the sandbox")) {}

void Namespaces::connect_network() {
  auto [ours, theirs] = open_channel();
  const Descriptor log = memory_file();
  slirp_.emplace(Words{system_program("slirp4netns", "slirp4netns"), "--configure", "--mtu=65520",
                       "--disable-host-loopback", "--enable-seccomp", "--ready-fd=3", "--exit-fd=4",
                       "--userns-path=/proc/self/fd/5", "--netns-type=path", "/proc/self/fd/6", "tap0"},
                 Words(),
                 std::map<int, int>{{0, log.get()},
                                    {1, log.get()},
                                    {2, log.get()},
                                    {3, theirs.get()},
                                    {4, theirs.get()},
                                    {5, owner_.get()},
                                    {6, network_.get()}});
  theirs = Descriptor();
  lifeline_ = std::move(ours);
  if (char ready = 0; ::read(lifeline_.get(), &ready, 1) == 1) return;
  fail(Code::unsupported,
       "The sandbox cannot have a network of its own, so nothing was started. That takes read and write "
       "access "
       "to /dev/net/tun. slirp4netns says: {}",
       text_in(log));
}

// Only a process with one thread can join them.
void Namespaces::make_read_only(const std::filesystem::path& path) const {
  const pid_t helper = must(::fork(), "protect " + path.string());
  if (helper == 0) {
    if (::setns(owner_.get(), CLONE_NEWUSER) != 0 || ::setns(mounts_.get(), CLONE_NEWNS) != 0) ::_exit(1);
    const int copy = ::open_tree(AT_FDCWD, path.c_str(), OPEN_TREE_CLONE | AT_SYMLINK_NOFOLLOW);
    mount_attr read_only{.attr_set = MOUNT_ATTR_RDONLY};
    ::_exit(::mount_setattr(copy, "", AT_EMPTY_PATH, &read_only, sizeof read_only) != 0 ||
            ::move_mount(copy, "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH) != 0);
  }
  if (int status = 0; ::waitpid(helper, &status, 0) != helper || status != 0) {
    fail(Code::failed, "{} was replaced and could not be made read-only again, so the sandbox was ended.",
         path.string());
  }
}

void Namespaces::end_all() const {
  ::syscall(SYS_pidfd_send_signal, first_process_.get(), SIGKILL, nullptr, 0);
  pollfd ended{.fd = first_process_.get(), .events = POLLIN};
  ::poll(&ended, 1, -1);
}

}  // namespace deskgate::cli::sandbox
