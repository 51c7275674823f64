// Running a short program, to hear what it says.
#pragma once

#include <stop_token>

#include "cli/sandbox/system.h"

namespace deskgate::cli::install {

using sandbox::Words;

// Empty if it is not on the PATH, or if a name with a slash leads to no program.
std::filesystem::path on_path(const std::string& name);
Words own_environment();

struct Errand {
  // The program is a path, or a name on the PATH.
  Words command;
  Words environment = own_environment();
  // It is killed on this.
  std::stop_token stop;
  // A lock, which then lasts until the program and all that it starts have ended.
  const Descriptor* holding = nullptr;

  struct Outcome {
    bool succeeded = false;
    // The beginning of its output or, if it failed, of its errors.
    std::string said;
  };

  Outcome attempt() const;
  // Returns what it said, and throws that if it fails.
  std::string run() const;
};

}  // namespace deskgate::cli::install
