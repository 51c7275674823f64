#include "platform/linux/wayland/sway/ipc.h"

#include <sys/socket.h>

#include <array>

#include "base/failure.h"
#include "base/paths.h"
#include "base/utf8.h"

namespace deskgate::platform::wayland {
namespace {

struct [[gnu::packed]] Header {
  std::array<char, 6> magic{'i', '3', '-', 'i', 'p', 'c'};
  std::uint32_t length = 0;
  Ipc::Request type{};
};

}  // namespace

json::value Ipc::ask(Request request, std::string_view text, json::array* events) {
  if (!socket_) {
    socket_ = envoy_.connect(variable("SWAYSOCK").value_or(""));
    const timeval patience{.tv_sec = 5};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  }
  Header header{.length = static_cast<std::uint32_t>(text.size()), .type = request};
  const std::string message = std::string(reinterpret_cast<const char*>(&header), sizeof header).append(text);
  ::send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL);
  for (;;) {
    receive(&header, sizeof header);
    std::string reply(header.length, '\0');
    receive(reply.data(), reply.size());
    // A title can be any bytes.
    json::value value = parse_json(utf8::scrub(std::move(reply)));
    if (header.type == request) return value;
    if (events != nullptr) events->push_back(std::move(value));
  }
}

void Ipc::receive(void* into, std::size_t size) {
  if (TEMP_FAILURE_RETRY(::recv(socket_.get(), into, size, MSG_WAITALL)) == static_cast<ssize_t>(size))
    return;
  socket_ = Descriptor();
  fail(Code::no_display, "sway does not answer.");
}

}  // namespace deskgate::platform::wayland
