#include "api/keys.h"

#include "base/failure.h"

namespace deskgate::api {

Fields ListSavedKeys::fields() {
  return {};
}

Fields HttpRequest::fields() {
  const Limits methods{.choices = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}};
  return {{"saved_key", &saved_key, "The key's name.", {.required = true, .min = 1, .max = 64}},
          {"method", &method, "The method.", methods},
          {"url", &url, "The whole URL, at the key's origin.", {.required = true, .min = 1, .max = 8'000}},
          {"headers", &headers, "More headers, by name.", {.max = 50}},
          {"body", &body, "The body. Give its Content-Type in headers.", {.max = 100'000}}};
}

void HttpRequest::check() const {
  if (body && (method == "GET" || method == "HEAD")) {
    fail(Code::invalid_params, "A {} request has no `body`. Give another `method`.", method);
  }
}

}  // namespace deskgate::api
