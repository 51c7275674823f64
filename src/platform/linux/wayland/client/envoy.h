// Connects sockets on the daemon's behalf.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>

#include "base/descriptor.h"

namespace deskgate::platform::wayland {

// A compositor knows a client by /proc/PID/exe, which nobody can read of the daemon, since it forbids
// tracing. The envoy is a fork of it from before then. It holds no secret, and keeps no connection.
class Envoy {
 public:
  // Call while the process has one thread.
  Envoy();
  Envoy(const Envoy&) = delete;
  Envoy& operator=(const Envoy&) = delete;
  ~Envoy();

  // `path` starts with a null byte for an abstract socket. Throws no_display.
  Descriptor connect(const std::string& path);

 private:
  std::mutex mutex_;
  Descriptor line_;
  pid_t pid_ = -1;
};

}  // namespace deskgate::platform::wayland
