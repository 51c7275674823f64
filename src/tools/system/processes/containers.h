// Containers, through the Docker API, which Podman serves too.
#pragma once

#include "gate/history.h"
#include "gate/toolbox.h"

namespace deskgate::tools::system {

class Engines {
 public:
  struct Request {
    std::string engine;
    bool post = false;
    std::string path;
    Duration patience = 5s;
  };
  struct Response {
    int status = 0;
    std::string body;
  };

  virtual ~Engines() = default;
  // Where one may be, written as in DOCKER_HOST.
  virtual std::vector<std::string> addresses() = 0;
  // Throws not_found if none runs there, and otherwise why there is no answer.
  virtual Response send(const Request& request, const std::stop_token& stop) = 0;
};

// list_containers and stop_container.
void add_container_tools(gate::Toolbox& toolbox, Engines& engines, gate::History& history);

}  // namespace deskgate::tools::system
