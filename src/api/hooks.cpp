#include "api/hooks.h"

namespace deskgate::api {

Fields AgentCall::fields() {
  return {{"tool", &tool, "", {.required = true, .min = 1, .max = 100}},
          {"cwd", &cwd, "", {.max = 4'000}},
          {"arguments", &arguments, "", {.max = 100}}};
}

// Linux takes 128 KiB as one argument.
Fields AgentCommand::fields() {
  return AgentCall::fields() +
         Fields{{"command", &command, "", {.required = true, .min = 1, .max = 131'072}}};
}

Fields AgentEdit::fields() {
  return AgentCall::fields() + Fields{{"files", &files, "", {.required = true, .min = 1, .max = 1'000}}};
}

}  // namespace deskgate::api
