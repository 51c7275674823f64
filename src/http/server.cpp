#include "http/server.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <list>
#include <thread>

#include "http/connection.h"
#include "http/peer.h"

namespace deskgate::http {
namespace {

namespace fs = std::filesystem;

struct Listener {
  Socket socket;
  Door door;
};

Socket listen_at(const fs::path& path, fs::perms permissions) try {
  fs::remove(path);
  Socket socket = Socket::listen(path);
  fs::permissions(path, permissions);
  return socket;
} catch (const std::system_error& error) {
  fail(Code::failed, "Cannot listen on {}: {}.", path.string(), error.code().message());
}

}  // namespace

// One thread accepts connections, and watches for clients that hang up while their call blocks.
class Server::Doors {
 public:
  Doors(const Services& services, const Paths& paths, const std::string& listen)
      : url_(listen_on_loopback(listen)), paths_(paths), routes_(services, url_) {
    listeners_.push_back(
        {listen_at(paths.container_socket(), static_cast<fs::perms>(0666)), Door::container});
    listeners_.push_back({listen_at(paths.socket(), static_cast<fs::perms>(0600)), Door::own});
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  }

  ~Doors() {
    std::error_code gone_already;
    fs::remove(paths_.socket(), gone_already);
    fs::remove(paths_.container_socket(), gone_already);
  }

  const std::string& url() const { return url_; }

 private:
  struct Guest {
    Guest(Socket socket, Door door) : connection(std::move(socket), door) {}

    Connection connection;
    bool hung_up = false;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  std::string listen_on_loopback(const std::string& listen) {
    if (listen.empty()) return "";
    const std::optional<Authority> address = Authority::parse(listen);
    if (!address || !address->is_loopback() || address->port.empty()) {
      fail(Code::invalid_params, "`listen` must be a loopback address and a port, such as 127.0.0.1:7710.");
    }
    try {
      listeners_.push_back({Socket::listen(*address), Door::loopback});
    } catch (const std::system_error&) {
      return "";
    }
    return fmt::format("http://{}:{}", listen.substr(0, listen.rfind(':')), listeners_.back().socket.port());
  }

  void watch(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) {
      std::vector<pollfd> watched{{.fd = wakeup_.get(), .events = POLLIN}};
      for (const Guest& guest : guests_) {
        watched.push_back({.fd = guest.hung_up ? -1 : guest.connection.fd(), .events = POLLRDHUP});
      }
      for (const Listener& listener : listeners_)
        watched.push_back({.fd = listener.socket.fd(), .events = POLLIN});
      if (::poll(watched.data(), watched.size(), -1) <= 0) continue;

      auto event = watched.begin();
      if (eventfd_t count = 0; (event++)->revents != 0) ::eventfd_read(wakeup_.get(), &count);
      for (Guest& guest : guests_) {
        if ((event++)->revents == 0) continue;
        guest.hung_up = true;
        guest.connection.cancel();
      }
      guests_.remove_if([](const Guest& guest) { return guest.done.load(); });
      for (const Listener& listener : listeners_) {
        if ((event++)->revents != 0) accept(listener);
      }
    }
    for (Guest& guest : guests_) guest.connection.close();
    guests_.clear();
  }

  void accept(const Listener& listener) {
    Socket socket(
        Descriptor(::accept4(listener.socket.fd(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)));
    // Out of descriptors, the listener stays ready, and this would spin.
    if (socket.fd() < 0) return std::this_thread::sleep_for(10ms);
    if (listener.door == Door::own && !is_same_user(socket)) return;
    if (!make_room(listener.door)) {
      Wire(std::move(socket))
          .write(error_response({Code::busy, "Too many clients are connected. Try again later."}));
      return;
    }
    Guest& guest = guests_.emplace_back(std::move(socket), listener.door);
    try {
      guest.thread = std::jthread([this, &guest] {
        guest.connection.serve(routes_);
        guest.done = true;
        wake();
      });
    } catch (const std::system_error&) {
      guests_.pop_back();
    }
  }

  // Connections that are idle or half-sent give way, the oldest first.
  bool make_room(Door door) {
    const auto is_here = [&](const Guest& guest) {
      return guest.connection.door() == door && !guest.hung_up;
    };
    if (std::ranges::count_if(guests_, is_here) < kMostConnections) return true;
    const auto idle = std::ranges::find_if(
        guests_, [&](const Guest& guest) { return is_here(guest) && !guest.connection.is_busy(); });
    if (idle == guests_.end()) return false;
    idle->hung_up = true;
    idle->connection.close();
    return true;
  }

  void wake() const { ::eventfd_write(wakeup_.get(), 1); }

  std::vector<Listener> listeners_;
  const std::string url_;
  const Paths paths_;
  Routes routes_;
  const Descriptor wakeup_{::eventfd(0, EFD_CLOEXEC)};
  std::list<Guest> guests_;
  std::jthread watcher_;
};

Server::Server(const Services& services, const Paths& paths, const std::string& listen)
    : doors_(std::make_unique<Doors>(services, paths, listen)) {}

Server::~Server() = default;

const std::string& Server::url() const {
  return doors_->url();
}

}  // namespace deskgate::http
