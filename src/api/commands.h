#pragma once

#include "api/spec.h"

namespace deskgate::api {

struct RunCommand {
  static constexpr About about{
      .name = "run_command",
      .title = "Run a command",
      .kind = Kind::command,
      .description =
          "Runs a bash command as the user, who sees it whole and is asked every time. Returns {exit_code, "
          "stdout, stderr}, and ends whatever the command left running. With background, returns {pid, log} "
          "at once."};
  std::string command;
  std::string cwd = "~";
  std::optional<std::int64_t> timeout_sec;
  bool background = false;
  std::vector<std::string> saved_keys;
  Fields fields();
};

}  // namespace deskgate::api
