// Pairing an agent client with the daemon.
#pragma once

#include <string>

namespace deskgate::cli {

struct ConnectOptions {
  std::string client;
  // For the calls that the client would have asked about, and for all of them.
  bool hook = false;
  bool hook_all = false;
  // Show the change, and make none.
  bool only_print = false;
};

void connect(const ConnectOptions& options);
void disconnect(const ConnectOptions& options);

}  // namespace deskgate::cli
