// What `deskgate hook` asks about an agent's own tools. These are in no list of tools: they only ask, and the
// agent's client then does the work.
#pragma once

#include "api/spec.h"

namespace deskgate::api {

struct AgentCall {
  // The client's name for its tool.
  std::string tool;
  std::string cwd;
  std::map<std::string, std::string> arguments;
  Fields fields();
};

struct AgentCommand : AgentCall {
  static constexpr About about{.name = "agent_command",
                               .title = "Run a command",
                               .kind = Kind::command,
                               .description = "Asks whether the agent's own shell may run a command."};
  std::string command;
  Fields fields();
};

struct AgentEdit : AgentCall {
  static constexpr About about{.name = "agent_edit",
                               .title = "Change files",
                               .kind = Kind::action,
                               .description = "Asks whether the agent's own tools may change files."};
  std::vector<std::string> files;
  Fields fields();
};

}  // namespace deskgate::api
