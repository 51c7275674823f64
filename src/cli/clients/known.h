// What deskgate knows of each agent client, from its makers' documentation.
#pragma once

#include <chrono>
#include <vector>

#include "base/json.h"
#include "base/paths.h"

namespace deskgate::cli::clients {

// Longer than any card that the config file can ask for, so that no client gives up first.
inline constexpr std::chrono::seconds kHookDeadline = std::chrono::hours(24) + std::chrono::minutes(1);
inline constexpr std::chrono::seconds kClientTimeout = kHookDeadline + std::chrono::minutes(1);

// How a client is to start deskgate.
struct Launch {
  std::string program;
  // Empty in the sandbox, whose socket needs no token.
  std::string token_file;
};

struct HookSupport {
  enum class Dialect { claude, codex, gemini, cursor };

  Dialect dialect;
  std::filesystem::path file;
  // The event for the calls that the client would ask about, and the one for every call. They are the same
  // where the client cannot tell.
  std::string asked_event;
  std::string every_event;
  std::vector<std::string> shell_tools;
  std::vector<std::string> edit_tools;
  // What the user must know, once it is installed.
  std::string advice;
};

// What an agent that runs in a terminal needs in the sandbox.
struct Belongings {
  std::string program;
  // Its settings and its login. A file keeps its name, and a folder all that it holds.
  std::vector<std::filesystem::path> settings;
  std::vector<std::string> variable_prefixes;
};

struct Known {
  // On the command line, and as a caller.
  std::string name;
  std::string title;
  std::filesystem::path file;
  // The key that the servers stand under.
  std::string section;
  json::object (*entry)(const Launch&);
  std::optional<HookSupport> hook;
  Belongings belongings;
};

// With the paths that each would use in that environment.
std::vector<Known> known_clients(const Environment& environment = variable);
// By its name, its title or its program, in any letter case. Throws not_found, listing the names.
Known find_client(std::string_view name, const Environment& environment = variable);

}  // namespace deskgate::cli::clients
