#pragma once

#include "tools/keys/web.h"

namespace deskgate::platform {

class CurlWeb : public tools::keys::Web {
 public:
  Response send(const Request& request, const std::stop_token& stop) override;
};

}  // namespace deskgate::platform
