// The tools that use the user's saved keys without revealing them.
#pragma once

#include "api/spec.h"

namespace deskgate::api {

struct ListSavedKeys {
  static constexpr About about{
      .name = "list_saved_keys",
      .title = "List saved keys",
      .kind = Kind::read,
      .read_only = true,
      .description =
          "Lists the user's saved API keys, as keys[] of {name, origin, env}, never their values. Only a key "
          "with env can go to a command."};
  Fields fields();
};

struct HttpRequest {
  static constexpr About about{.name = "http_request",
                               .title = "Send a request with a saved key",
                               .kind = Kind::key,
                               .description =
                                   "Sends an HTTP request to a saved key's origin, with the key added. "
                                   "Returns {status, headers, body}, "
                                   "with the key masked. Redirects are returned, not followed."};
  std::string saved_key;
  std::string method = "GET";
  std::string url;
  std::map<std::string, std::string> headers;
  std::optional<std::string> body;
  Fields fields();
  void check() const;
};

}  // namespace deskgate::api
