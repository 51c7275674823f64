#include "cli/sandbox/system.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <ranges>

#include "base/failure.h"
#include "base/finally.h"
#include "base/text.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;

// One byte, with room for a descriptor and its sender.
struct Envelope {
  char byte = 0;
  iovec part{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(ucred))> room{};
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = room.data(), .msg_controllen = room.size()};
};

}  // namespace

int must(long result, std::string_view doing) {
  if (result < 0) fail(Code::failed, "Cannot {}: {}.", doing, std::strerror(errno));
  return static_cast<int>(result);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return (path / "").native().starts_with((folder / "").native());
}

fs::path find_program(const std::string& name, std::string_view search) {
  if (name.find('/') != std::string::npos) search = ".";
  for (const auto folder : std::views::split(search, ':')) {
    const fs::path file = fs::path(folder.begin(), folder.end()) / name;
    if (::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file))
      return fs::absolute(file).lexically_normal();
  }
  return {};
}

Descriptor hold(const fs::path& path) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  return Descriptor(static_cast<int>(::syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
}

fs::path place_of(const Descriptor& held) {
  return fmt::format("/proc/self/fd/{}", held.get());
}

bool open_up(const fs::path& folder) {
  const Descriptor held = hold(folder);
  std::error_code error;
  if (!fs::is_directory(place_of(held), error)) return false;
  fs::permissions(place_of(held), fs::perms::owner_all, fs::perm_options::add, error);
  return !error;
}

std::optional<std::string> small_text(const fs::path& file) {
  constexpr std::uintmax_t kMostBytes = 1U << 20U;
  const Descriptor held(::open(file.c_str(), O_PATH | O_CLOEXEC));
  std::error_code not_regular;
  const std::uintmax_t size = fs::file_size(place_of(held), not_regular);
  if (not_regular || size > kMostBytes) return std::nullopt;
  std::string text(size, '\0');
  std::ifstream stream(place_of(held));
  if (!stream) return std::nullopt;
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  return text;
}

bool read_events(const Descriptor& watcher,
                 const std::function<void(int, std::uint32_t, const fs::path&)>& each) {
  alignas(inotify_event) std::array<char, 65536> events{};
  const ssize_t size = ::read(watcher.get(), events.data(), events.size());
  for (ssize_t at = 0; at < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(events.data() + at);
    at += static_cast<ssize_t>(sizeof *event + event->len);
    each(event->wd, event->mask, event->len > 0 ? event->name : "");
  }
  return size > 0;
}

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](auto& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

Child::Child(const Words& command, const Words& environment, const std::map<int, int>& descriptors) {
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  const Finally destroy([&] { ::posix_spawn_file_actions_destroy(&actions); });
  // From copies above them all, so that placing one cannot overwrite another.
  const int first_unused = descriptors.rbegin()->first + 1;
  std::vector<Descriptor> copies;
  for (const auto& [theirs, ours] : descriptors) {
    copies.emplace_back(must(::fcntl(ours, F_DUPFD_CLOEXEC, first_unused), "pass on a descriptor"));
    ::posix_spawn_file_actions_adddup2(&actions, copies.back().get(), theirs);
  }
  ::posix_spawn_file_actions_addclosefrom_np(&actions, first_unused);

  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  sigset_t none{};
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  errno = ::posix_spawn(&pid_, command[0].c_str(), &actions, &attributes, pointers_to(command).data(),
                        pointers_to(environment).data());
  must(-errno, "start " + command[0]);
  handle_ = Descriptor(must(::syscall(SYS_pidfd_open, pid_, 0), "watch " + command[0]));
}

Child::~Child() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  wait();
}

int Child::wait() {
  int status = 0;
  ::waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Descriptor memory_file(std::string_view text) {
  Descriptor file(must(::memfd_create("deskgate", MFD_CLOEXEC), "make a file in memory"));
  must(::pwrite(file.get(), text.data(), text.size(), 0), "make a file in memory");
  return file;
}

std::string text_in(const Descriptor& file) {
  std::string text(1000, '\0');
  text.resize(std::max<ssize_t>(::pread(file.get(), text.data(), text.size(), 0), 0));
  return std::string(trim(text));
}

std::pair<Descriptor, Descriptor> open_channel() {
  std::array<int, 2> ends{};
  const int on = 1;
  must(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "open a channel");
  must(::setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &on, sizeof on), "open a channel");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void hand_over(int channel, int descriptor) {
  Envelope envelope;
  envelope.message.msg_controllen = CMSG_SPACE(sizeof descriptor);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.message);
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  must(::sendmsg(channel, &envelope.message, MSG_NOSIGNAL), "reach `deskgate run`");
}

Handover take_over(int channel) {
  Envelope envelope;
  msghdr& message = envelope.message;
  if (::recvmsg(channel, &message, MSG_CMSG_CLOEXEC) <= 0) return {0, Descriptor()};
  ucred sender{};
  int descriptor = -1;
  for (cmsghdr* part = CMSG_FIRSTHDR(&message); part != nullptr; part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_type == SCM_CREDENTIALS) std::memcpy(&sender, CMSG_DATA(part), sizeof sender);
    if (part->cmsg_type == SCM_RIGHTS) std::memcpy(&descriptor, CMSG_DATA(part), sizeof descriptor);
  }
  return {sender.pid, Descriptor(descriptor)};
}

}  // namespace deskgate::cli::sandbox
