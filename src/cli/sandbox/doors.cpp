#include "cli/sandbox/doors.h"

#include <sys/socket.h>

#include <atomic>
#include <thread>

#include "http/wire.h"

namespace deskgate::cli::sandbox {
namespace {

using http::Socket;
using http::Wire;

// At each door. A crowd in one sandbox must leave the daemon room for other callers.
constexpr int kMostGuests = 64;

void welcome(Socket listener, const std::function<void(Wire& guest)>& serve) {
  std::thread([listener = std::move(listener), serve] {
    for (std::atomic<int> guests = 0;;) {
      if (guests == kMostGuests || !listener.wait(Socket::kForever)) {
        std::this_thread::sleep_for(10ms);
        continue;
      }
      Descriptor guest(::accept4(listener.fd(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
      if (!guest) continue;
      ++guests;
      std::thread([&, wire = Wire(Socket(std::move(guest)))]() mutable {
        serve(wire);
        --guests;
      }).detach();
    }
  }).detach();
}

void pour(Wire& from, const Wire& to) {
  for (std::string_view bytes; !(bytes = from.read_bytes()).empty();) {
    if (!to.socket().write(bytes, "", Socket::kForever)) break;
  }
  ::shutdown(to.socket().fd(), SHUT_WR);
}

void join(Wire& guest, Wire& host) {
  const std::jthread answers([&] { pour(host, guest); });
  pour(guest, host);
}

std::optional<http::Request> next_request(Wire& guest, const std::string& token) {
  auto request = guest.read_request(
      Socket::kForever, [](const http::Request&) { return std::nullopt; }, [](const http::Response&) {});
  if (!request) return request;
  for (const char* framing : {"content-length", "transfer-encoding", "expect"})
    request->headers.erase(framing);
  request->headers["authorization"] = "Bearer " + token;
  return request;
}

// Bytes pass unread only after the daemon has agreed to an upgrade, when they can no longer be requests.
void relay_requests(Wire& guest, const http::Endpoint& endpoint) try {
  std::optional<http::Request> request = next_request(guest, endpoint.token);
  if (!request) return;
  Wire daemon(Socket::connect(std::get<std::filesystem::path>(endpoint.address)));
  daemon.write(*request);
  if (request->headers.get("upgrade") == http::kStreamProtocol) {
    std::optional<http::Response> response = daemon.read_response();
    if (response) response->headers.erase("content-length");
    if (response && guest.write(*response) && response->status == 101) join(guest, daemon);
    return;
  }
  const std::jthread answers([&] { pour(daemon, guest); });
  while ((request = next_request(guest, endpoint.token))) {
    request->headers.erase("upgrade");
    if (!daemon.write(*request)) break;
  }
  daemon.socket().hang_up();
} catch (const std::system_error&) {
  guest.write(http::error_response({Code::failed,
                                    "The deskgate daemon is not running. The user can start it with "
                                    "`deskgate serve`. Nothing was done."}));
}

// A server that listens on `localhost` may have taken either address.
std::optional<Socket> connect_loopback(std::uint16_t port) {
  for (const char* host : {"127.0.0.1", "::1"}) {
    try {
      return Socket::connect({host, std::to_string(port)}, 10s);
    } catch (const std::system_error&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

void forward_to_daemon(Socket listener, const http::Endpoint& daemon) {
  welcome(std::move(listener), [daemon](Wire& guest) { relay_requests(guest, daemon); });
}

void forward_to_loopback(Socket listener, std::uint16_t port) {
  welcome(std::move(listener), [port](Wire& guest) {
    std::optional<Socket> server = connect_loopback(port);
    if (!server) return;
    Wire host(std::move(*server));
    join(guest, host);
  });
}

}  // namespace deskgate::cli::sandbox
