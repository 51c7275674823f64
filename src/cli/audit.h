// `deskgate audit`. It reads the log's files, so it works when the daemon does not.
#pragma once

#include <cstddef>

#include "base/json.h"

namespace deskgate::cli {

struct AuditOptions {
  // Members that a record must have, with these values.
  json::object filter;
  std::size_t limit = 0;
  bool follow = false;
  bool as_json = false;
};

void audit(const AuditOptions& options);

}  // namespace deskgate::cli
