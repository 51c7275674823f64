#include "api/commands.h"

namespace deskgate::api {

// Linux takes 128 KiB as one argument, and a character has up to four bytes.
Fields RunCommand::fields() {
  return {
      {"command", &command, "The command. It gets no input.", {.required = true, .min = 1, .max = 30'000}},
      {"cwd", &cwd, "The folder to run in: an absolute path, or one under ~.", {.min = 1, .max = 4'000}},
      {"timeout_sec", &timeout_sec, "Default: 120, and none in the background.", {.min = 1, .max = 86'400}},
      {"background", &background, "Leave it running, with its output going to a log file."},
      {"saved_keys", &saved_keys, "Names of saved keys to put in its environment.", {.max = 20}}};
}

}  // namespace deskgate::api
