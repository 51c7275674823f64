#include "http/socket.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <system_error>

namespace deskgate::http {
namespace {

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

bool ready(int fd, short events, Duration patience) {
  const auto limit = std::chrono::ceil<std::chrono::milliseconds>(std::clamp<Duration>(patience, 0s, 24h));
  pollfd watched{.fd = fd, .events = events};
  int count = 0;
  do {
    count = ::poll(&watched, 1, patience == Socket::kForever ? -1 : static_cast<int>(limit.count()));
  } while (count < 0 && errno == EINTR);
  return count > 0;
}

Socket open(int family) {
  return Socket(Descriptor(checked(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0))));
}

void enable(const Socket& socket, int level, int option) {
  const int on = 1;
  checked(::setsockopt(socket.fd(), level, option, &on, sizeof on));
}

// `use` is bind or connect.
Socket open_at(const std::filesystem::path& path, int (*use)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    throw std::system_error(ENAMETOOLONG, std::generic_category());
  path.native().copy(address.sun_path, sizeof address.sun_path);
  Socket socket = open(AF_UNIX);
  checked(use(socket.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address));
  return socket;
}

using Addresses = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Addresses resolve(const Authority& authority) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  // The name means this machine, whatever a resolver says, and this is where the daemon listens for it.
  const char* host = authority.host == "localhost" ? "127.0.0.1" : authority.host.c_str();
  addrinfo* found = nullptr;
  if (::getaddrinfo(host, authority.port.c_str(), &hints, &found) != 0) {
    throw std::system_error(EHOSTUNREACH, std::generic_category());
  }
  return {found, ::freeaddrinfo};
}

}  // namespace

Socket Socket::connect(const std::filesystem::path& path) {
  return open_at(path, ::connect);
}

Socket Socket::connect(const Authority& authority, Duration patience) {
  const Addresses addresses = resolve(authority);
  int error = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Socket socket = open(address->ai_family);
    enable(socket, IPPROTO_TCP, TCP_NODELAY);
    error = ::connect(socket.fd(), address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
    if (error == EINPROGRESS) {
      error = ETIMEDOUT;
      socklen_t size = sizeof error;
      if (ready(socket.fd(), POLLOUT, patience))
        ::getsockopt(socket.fd(), SOL_SOCKET, SO_ERROR, &error, &size);
    }
    if (error == 0) return socket;
  }
  throw std::system_error(error, std::generic_category());
}

Socket Socket::listen(const std::filesystem::path& path) {
  Socket socket = open_at(path, ::bind);
  checked(::listen(socket.fd(), SOMAXCONN));
  return socket;
}

Socket Socket::listen(const Authority& authority) {
  const Addresses address = resolve(authority);
  Socket socket = open(address->ai_family);
  enable(socket, SOL_SOCKET, SO_REUSEADDR);
  // Accepted connections inherit it.
  enable(socket, IPPROTO_TCP, TCP_NODELAY);
  checked(::bind(socket.fd(), address->ai_addr, address->ai_addrlen));
  checked(::listen(socket.fd(), SOMAXCONN));
  return socket;
}

unsigned Socket::port() const {
  // Both families keep the port in the same place.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  checked(::getsockname(fd(), reinterpret_cast<sockaddr*>(&address), &size));
  return ntohs(address.sin6_port);
}

bool Socket::wait(Duration patience) const {
  return ready(fd(), POLLIN, patience);
}

std::string_view Socket::read(std::span<char> buffer, Duration patience) const {
  const ssize_t count = wait(patience) ? ::recv(fd(), buffer.data(), buffer.size(), MSG_DONTWAIT) : 0;
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

bool Socket::write(std::string_view first, std::string_view second, Duration patience) const {
  while (!first.empty() || !second.empty()) {
    std::array parts{iovec{const_cast<char*>(first.data()), first.size()},
                     iovec{const_cast<char*>(second.data()), second.size()}};
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t count = ::sendmsg(fd(), &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno != EAGAIN || !ready(fd(), POLLOUT, patience))) return false;
    const auto sent = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    const std::size_t of_first = std::min(sent, first.size());
    first.remove_prefix(of_first);
    second.remove_prefix(sent - of_first);
  }
  return true;
}

std::size_t Socket::write_some(std::string_view bytes) const {
  const ssize_t count = ::send(fd(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
}

void Socket::hang_up() const {
  ::shutdown(fd(), SHUT_RDWR);
}

}  // namespace deskgate::http
