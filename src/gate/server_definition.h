#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/clock.h"

namespace deskgate::gate {

// A table of the config file's [servers].
struct ServerDefinition {
  std::string name;
  // It has one of these two.
  std::vector<std::string> command;
  std::string url;
  std::string cwd = "~";
  std::map<std::string, std::string> env;
  std::vector<std::string> saved_keys;
  Duration timeout = 600s;

  // All that decides what runs. Grants hold for as long as it stays the same.
  std::string identity;
  // The command line or the URL.
  std::string shown;

  // From an item of Reach::servers: the name, a space and the table as JSON.
  static ServerDefinition parse(std::string_view text);

  // For a POSIX shell, which expands nothing in it but a leading "~/".
  std::string command_line() const;
};

}  // namespace deskgate::gate
