// Requests and responses, free of any HTTP library.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/failure.h"
#include "base/json.h"

namespace deskgate::http {

// What a connection to /mcp upgrades to: MCP's stdio framing, with a session that lasts as long as it does.
inline constexpr std::string_view kStreamProtocol = "deskgate-mcp";

// Names are in lower case.
struct Headers : std::map<std::string, std::string, std::less<>> {
  using map::map;

  // Empty if it is absent.
  std::string_view get(std::string_view name) const;
};

struct Request {
  std::string method;
  std::string target;
  Headers headers;
  std::string body;

  // The target without its query.
  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct Response {
  unsigned status = 200;
  Headers headers;
  std::string body;
};

Response json_response(std::string body, unsigned status = 200);
// With the status that usually goes with its code, unless one is given.
Response error_response(const Failure& failure, unsigned status = 0);
// The failure that an error response reports.
Failure failure_of(const Response& response);

}  // namespace deskgate::http
