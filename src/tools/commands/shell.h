#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/clock.h"
#include "base/descriptor.h"

namespace deskgate::tools::commands {

enum class Stream { out, err };

// A command and all that it starts. None of it outlives this object, or the daemon.
class Process {
 public:
  using Sink = std::function<void(Stream stream, std::string_view bytes)>;

  struct Ending {
    // None if it was cut short. A signal counts as 128 plus its number.
    std::optional<int> exit_code;
    // Some of it could not be ended, as with a program that runs as root.
    bool survivors = false;
  };

  virtual ~Process() = default;
  virtual std::int64_t pid() const = 0;
  // Passes output on until the command ends, or ends it on `stop` or after `limit`.
  virtual Ending wait(const Sink& sink, const std::stop_token& stop, std::optional<Duration> limit) = 0;
};

class Shell {
 public:
  struct Launch {
    const std::string& command;
    const Descriptor& folder;
    // Beside the user's own.
    std::map<std::string, std::string> environment;
    // The command lasts until all that it started has ended, not just until its shell has.
    bool linger = false;
    // Its standard input. With none, that is empty.
    const Descriptor* input = nullptr;
    // Of the user's environment, it gets only what says who and where they are.
    bool clean = false;
  };

  virtual ~Shell() = default;
  virtual std::unique_ptr<Process> start(const Launch& launch) = 0;
};

}  // namespace deskgate::tools::commands
