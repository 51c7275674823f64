#pragma once

#include "api/spec.h"

namespace deskgate::api {

struct RequestRule {
  static constexpr About about{
      .name = "request_rule",
      .title = "Ask for a looser rule",
      .kind = Kind::consent,
      .description =
          "Asks the user to loosen a tool's rule, for you alone. It changes only if they accept. Actions and "
          "commands cannot be set to allow."};
  std::string tool;
  std::string rule;
  std::string reason;
  Fields fields();
};

}  // namespace deskgate::api
