// The daemon's three doors: api.sock, the container socket and loopback.
#pragma once

#include <memory>
#include <string>

#include "base/paths.h"
#include "http/services.h"

namespace deskgate::http {

// Serves on threads of its own, from construction. Destruction cancels the calls in flight and waits for
// them.
class Server {
 public:
  // Counted for each door, so that a crowd at one shuts nobody out of another.
  static constexpr std::ptrdiff_t kMostConnections = 200;

  // `paths` is prepared, and no other daemon runs: sockets left there are replaced. `listen` is a loopback
  // address such as "127.0.0.1:7710", or empty. Throws if it is neither, or if a socket cannot be made.
  Server(const Services& services, const Paths& paths, const std::string& listen);
  ~Server();

  // As in "http://127.0.0.1:7710". Empty if `listen` was, or if its port is taken.
  const std::string& url() const;

 private:
  class Doors;
  std::unique_ptr<Doors> doors_;
};

}  // namespace deskgate::http
