#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/url.h"

namespace deskgate::tools::keys {

class Web {
 public:
  using Headers = std::vector<std::pair<std::string, std::string>>;

  struct Response {
    int status = 0;
    Headers headers;
    // Decompressed.
    std::string body;
    bool cut = false;
  };

  struct Request {
    std::string method;
    Url url;
    Headers headers;
    std::optional<std::string> body;
    std::size_t most_body_bytes = 0;
    std::optional<Duration> limit = 60s;
    // If set, it gets the body as that comes, and the response keeps none. It returns whether to go on.
    std::function<bool(const Response& head, std::string_view bytes)> sink;
  };

  virtual ~Web() = default;
  // One request, to that origin alone: it follows no redirect. A failure's effect says whether it was sent.
  virtual Response send(const Request& request, const std::stop_token& stop) = 0;
};

}  // namespace deskgate::tools::keys
