// The daemon as a process.
#pragma once

#include <stop_token>
#include <thread>

namespace deskgate::daemon {

// Keeps keys and tokens out of core dumps, and the user's other processes out of the daemon's memory.
void protect_memory();

// Turns SIGTERM, SIGINT and SIGHUP into a stop. A process has one.
class Shutdown {
 public:
  Shutdown();
  ~Shutdown();

  std::stop_token requested() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread listener_;
};

}  // namespace deskgate::daemon
