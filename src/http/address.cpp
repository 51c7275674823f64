#include "http/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace deskgate::http {

std::optional<Authority> Authority::parse(std::string_view text) {
  std::string_view port;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    port = text.substr(colon + 1);
    text = text.substr(0, colon);
    std::uint16_t number = 0;
    const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), number);
    if (error != std::errc() || end != port.data() + port.size()) return std::nullopt;
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  Authority authority{.host = lower_case(bracketed ? text.substr(1, text.size() - 2) : text),
                      .port = std::string(port)};
  const char* allowed = bracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_";
  const bool valid =
      !authority.host.empty() && authority.host.find_first_not_of(allowed) == std::string::npos;
  return valid ? std::optional(authority) : std::nullopt;
}

bool Authority::is_loopback() const {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (host.starts_with("127.") && ::inet_pton(AF_INET, host.c_str(), &address) == 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return lower;
}

}  // namespace deskgate::http
