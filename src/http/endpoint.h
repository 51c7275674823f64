// Where a client finds the daemon, and who it says that it is.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "base/paths.h"
#include "http/address.h"

namespace deskgate::http {

struct Endpoint {
  std::variant<std::filesystem::path, Authority> address;
  // Empty for none.
  std::string token;

  // As DESKGATE_URL would give it.
  std::string url() const;
  bool operator==(const Endpoint&) const = default;
};

// api.sock and the local token, whatever the DESKGATE_ variables say.
Endpoint local_endpoint(const Environment& environment = variable);

// Only looks at the environment and at files, of which `root` is the top. The local token is chosen for
// api.sock alone. Throws invalid_params if a DESKGATE_ variable is of no use.
Endpoint locate(const Environment& environment = variable, const std::filesystem::path& root = "/");

}  // namespace deskgate::http
