#pragma once

#include <filesystem>

#include "tools/commands/shell.h"

namespace deskgate::platform {

// Runs each command in bash, under a supervisor: see supervision.h.
class SupervisedShell : public tools::commands::Shell {
 public:
  // Commands get the environment as it is now. The supervisor is beside this program.
  SupervisedShell();

  std::unique_ptr<tools::commands::Process> start(const Launch& launch) override;

 private:
  const std::filesystem::path supervisor_;
  std::map<std::string, std::string> environment_;
};

}  // namespace deskgate::platform
