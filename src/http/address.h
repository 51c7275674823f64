#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace deskgate::http {

// "host", "host:port" or "[::1]:port".
struct Authority {
  // In lower case, and without brackets.
  std::string host;
  std::string port;

  static std::optional<Authority> parse(std::string_view text);
  bool is_loopback() const;
  bool operator==(const Authority&) const = default;
};

// What Docker Desktop's containers call the machine that they run on.
inline constexpr std::string_view kDockerHost = "host.docker.internal";

// ASCII letters only, as HTTP compares them.
std::string lower_case(std::string_view text);

}  // namespace deskgate::http
