#pragma once

#include <filesystem>
#include <string>

#include "gate/accepted_config.h"
#include "gate/gate.h"

namespace deskgate::daemon {

struct Config {
  std::string listen = "127.0.0.1:7710";
  gate::Patience patience;
  bool check_for_updates = true;
  // What the file asks for. gate::AcceptedConfig has what is in force.
  gate::Reach reach;
};

// With no file, the defaults. An error names the file, the line and the cause.
Config read_config(const std::filesystem::path& file, Config defaults = {});

}  // namespace deskgate::daemon
