#include "platform/linux/wayland/client/envoy.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/failure.h"

namespace deskgate::platform::wayland {
namespace {

// One byte, with room for one descriptor.
struct Parcel {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

[[noreturn]] void serve(int line) {
  // It ends when the daemon does, and no sooner.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  for (;;) {
    sockaddr_un address{.sun_family = AF_UNIX};
    const ssize_t length = ::recv(line, address.sun_path, sizeof address.sun_path, 0);
    if (length <= 0) ::_exit(0);
    const Descriptor socket(::socket(AF_UNIX, SOCK_STREAM, 0));
    Parcel parcel;
    const int descriptor = socket.get();
    if (::connect(descriptor, reinterpret_cast<sockaddr*>(&address), sizeof address.sun_family + length) ==
        0) {
      cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
      *header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
      std::memcpy(CMSG_DATA(header), &descriptor, sizeof(int));
    } else {
      parcel.message.msg_controllen = 0;
    }
    ::sendmsg(line, &parcel.message, MSG_NOSIGNAL);
  }
}

}  // namespace

Envoy::Envoy() {
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
  line_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  if (line_) pid_ = ::fork();
  if (pid_ < 0) fail(Code::failed, "Cannot start a process: {}.", std::strerror(errno));
  if (pid_ > 0) return;
  line_ = Descriptor();
  serve(far_end.get());
}

Envoy::~Envoy() {
  ::shutdown(line_.get(), SHUT_RDWR);
  ::waitpid(pid_, nullptr, 0);
}

Descriptor Envoy::connect(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  Parcel parcel;
  const bool answered = !path.empty() && ::send(line_.get(), path.data(), path.size(), MSG_NOSIGNAL) > 0 &&
                        TEMP_FAILURE_RETRY(::recvmsg(line_.get(), &parcel.message, MSG_CMSG_CLOEXEC)) > 0;
  const cmsghdr* header = answered ? CMSG_FIRSTHDR(&parcel.message) : nullptr;
  if (header == nullptr) {
    fail(
        Code::no_display,
        "The daemon cannot reach the desktop session. The user can start `deskgate serve` on their desktop.");
  }
  int descriptor = -1;
  std::memcpy(&descriptor, CMSG_DATA(header), sizeof(int));
  return Descriptor(descriptor);
}

}  // namespace deskgate::platform::wayland
