#include "platform/linux/proc/sockets.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/descriptor.h"
#include "base/failure.h"
#include "procfs/files.h"

namespace deskgate::platform::proc {
namespace {

using namespace procfs;

using ByInode = std::vector<std::pair<std::uint32_t, system::Listener>>;

[[noreturn]] void refuse(int error) {
  fail(Code::unsupported, "The kernel does not list its sockets: {}.",
       std::generic_category().message(error));
}

system::Listener listener_in(const inet_diag_msg& socket, bool udp) {
  std::array<char, INET6_ADDRSTRLEN> address{};
  ::inet_ntop(socket.idiag_family, socket.id.idiag_src, address.data(), address.size());
  return {
      .port = ntohs(socket.id.idiag_sport), .udp = udp, .address = address.data(), .uid = socket.idiag_uid};
}

// See sock_diag(7). A UDP socket that takes datagrams from anyone is in the state "closed".
void dump(const Descriptor& kernel, std::uint8_t family, bool udp, ByInode& into) {
  const struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{{.nlmsg_len = sizeof(request),
             .nlmsg_type = SOCK_DIAG_BY_FAMILY,
             .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
            {.sdiag_family = family,
             .sdiag_protocol = static_cast<std::uint8_t>(udp ? IPPROTO_UDP : IPPROTO_TCP),
             .idiag_states = 1U << (udp ? TCP_CLOSE : TCP_LISTEN)}};
  if (::send(kernel.get(), &request, sizeof(request), 0) < 0) refuse(errno);
  alignas(nlmsghdr) std::array<char, 32'768> block;
  while (true) {
    ssize_t size = TEMP_FAILURE_RETRY(::recv(kernel.get(), block.data(), block.size(), 0));
    if (size < 0) refuse(errno);
    for (auto* message = reinterpret_cast<nlmsghdr*>(block.data()); NLMSG_OK(message, size);
         message = NLMSG_NEXT(message, size)) {
      if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR) {
        if (const int error = -*static_cast<const int*>(NLMSG_DATA(message)); error != 0) refuse(error);
        return;
      }
      const auto* socket = static_cast<const inet_diag_msg*>(NLMSG_DATA(message));
      into.emplace_back(socket->idiag_inode, listener_in(*socket, udp));
    }
  }
}

// 0 if the link is to no socket.
std::uint32_t inode_at(const std::string& link) {
  const std::string target = read_link(link);
  return target.starts_with("socket:[") ? static_cast<std::uint32_t>(count_after(target, "[")) : 0;
}

}  // namespace

// Of a server and its workers, the first is found.
void Sockets::search(std::set<std::uint32_t> wanted) {
  for (const system::Pid pid : numbered_in("/proc")) {
    if (wanted.empty()) break;
    for (const int number : numbered_in(fmt::format("/proc/{}/fd", pid))) {
      const std::string link = fmt::format("/proc/{}/fd/{}", pid, number);
      if (const std::uint32_t inode = inode_at(link); wanted.erase(inode) > 0) holders_[inode] = {pid, link};
    }
  }
  unplaced_ = std::move(wanted);
  searched_ = std::chrono::steady_clock::now();
}

std::vector<system::Listener> Sockets::listeners() {
  const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (!kernel) refuse(errno);
  ByInode sockets;
  for (const std::uint8_t family : {AF_INET, AF_INET6}) {
    for (const bool udp : {false, true}) dump(kernel, family, udp, sockets);
  }

  const std::scoped_lock lock(mutex_);
  auto earlier = std::exchange(holders_, {});
  std::set<std::uint32_t> wanted;
  for (const auto& [inode, listener] : sockets) {
    if (earlier.contains(inode) && inode_at(earlier[inode].link) == inode) {
      holders_[inode] = earlier[inode];
    } else if (inode != 0 && (::geteuid() == 0 || listener.uid == ::geteuid())) {
      wanted.insert(inode);
    }
  }
  if (!std::ranges::includes(unplaced_, wanted) || std::chrono::steady_clock::now() - searched_ > 30s) {
    search(std::move(wanted));
  }

  std::vector<system::Listener> listeners;
  for (auto& [inode, listener] : sockets) {
    if (holders_.contains(inode)) listener.pid = holders_[inode].pid;
    listeners.push_back(std::move(listener));
  }
  return listeners;
}

}  // namespace deskgate::platform::proc
