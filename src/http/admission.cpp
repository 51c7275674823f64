#include "http/admission.h"

#include "base/text.h"
#include "http/address.h"

namespace deskgate::http {
namespace {

// A web page can reach loopback. It gives itself away by its Origin, or, if it has pointed its own name at
// this machine, by its Host.
bool comes_from_here(const Headers& headers) {
  const std::optional<Authority> host = Authority::parse(headers.get("host"));
  if (!host || (!host->is_loopback() && host->host != kDockerHost)) return false;
  if (!headers.contains("origin")) return true;

  constexpr std::string_view kScheme = "http://";
  const std::string_view origin = headers.get("origin");
  const auto page =
      origin.starts_with(kScheme) ? Authority::parse(origin.substr(kScheme.size())) : std::nullopt;
  return page && page->is_loopback() && page->port == host->port;
}

Response unauthorized(const std::string& why) {
  return error_response({Code::unauthorized, why + " The user can make one with `deskgate token NAME`."});
}

}  // namespace

std::variant<gate::Caller, Response> admit(const Request& head, Door door, gate::Tokens& tokens) {
  if (door == Door::loopback && !comes_from_here(head.headers)) {
    return error_response({Code::blocked, "The request's Host or Origin is not this server's."});
  }
  if (!head.headers.contains("authorization")) {
    if (door == Door::own) return gate::Caller{};
    return unauthorized("This needs a token, in `Authorization: Bearer TOKEN` or in DESKGATE_TOKEN.");
  }

  constexpr std::string_view kScheme = "bearer ";
  const std::string_view header = head.headers.get("authorization");
  const bool is_bearer = lower_case(header.substr(0, kScheme.size())) == kScheme;
  const auto caller = is_bearer ? tokens.caller_of(trim(header.substr(kScheme.size()))) : std::nullopt;
  if (!caller) return unauthorized("The token is wrong or has been revoked.");
  if (door == Door::container && caller->id == gate::Caller::kLocal) {
    return unauthorized("The container socket takes only a named token.");
  }
  return *caller;
}

}  // namespace deskgate::http
