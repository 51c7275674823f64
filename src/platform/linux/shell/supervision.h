// Between the daemon and `deskgate-supervisor MODE COMMAND`, of which each command has one.
//
// The supervisor adopts whatever the command orphans, so nothing gets away by forking twice or by setsid. It
// ends them all when the daemon closes its side of their socket, which a dead daemon does too.
#pragma once

#include <cstdint>
#include <string_view>

namespace deskgate::platform::supervision {

inline constexpr int kSocket = 3;
inline constexpr std::string_view kLinger = "linger";
inline constexpr std::string_view kUntilShellExits = "shell";

// The supervisor sends one of each.
struct Started {
  std::int32_t pid = 0;
  // An errno value, if the shell could not be started.
  std::int32_t error = 0;
};

struct Ended {
  static constexpr std::int32_t kCutShort = -1;
  std::int32_t exit_code = kCutShort;
  std::int32_t survivors = 0;
};

}  // namespace deskgate::platform::supervision
