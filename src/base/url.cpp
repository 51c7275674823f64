#include "base/url.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/failure.h"
#include "base/text.h"

namespace deskgate {
namespace {

constexpr auto kNone = std::string_view::npos;

[[noreturn]] void refuse(std::string_view why) {
  fail(Code::invalid_params, "The URL {}.", why);
}

bool is_host(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    return host.size() > 2 && host.find_first_not_of("0123456789abcdef:.", 1) == host.size() - 1;
  }
  return !host.empty() && host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == kNone;
}

std::uint16_t read_port(std::string_view digits) {
  std::uint16_t port = 0;
  const char* last = std::to_address(digits.end());
  if (std::from_chars(std::to_address(digits.begin()), last, port).ptr != last || port == 0)
    refuse("has an invalid port");
  return port;
}

std::string read_origin(std::string_view scheme, std::string_view authority) {
  if (authority.find('@') != kNone) refuse("must not hold a user name or a password");
  const std::size_t colon = authority.ends_with(']') ? kNone : authority.rfind(':');
  const std::string_view host = authority.substr(0, colon);
  if (!is_host(host)) refuse("has an invalid host");
  const std::uint16_t usual = scheme == "https" ? 443 : 80;
  const std::uint16_t port = colon == kNone ? usual : read_port(authority.substr(colon + 1));
  return fmt::format("{}://{}{}", scheme, host, port == usual ? "" : fmt::format(":{}", port));
}

}  // namespace

Url Url::parse(std::string_view text) {
  if (std::ranges::any_of(text,
                          [](unsigned char byte) { return byte <= ' ' || byte > '~' || byte == '\\'; })) {
    refuse("must be ASCII with no spaces or backslashes: percent-encode them, and give a host in punycode");
  }
  text = text.substr(0, text.find('#'));
  const std::size_t slashes = text.find("://");
  const std::string scheme = fold(text.substr(0, slashes));
  if (slashes == kNone || (scheme != "http" && scheme != "https"))
    refuse("must start with https:// or http://");
  text.remove_prefix(slashes + 3);
  const std::string_view authority = text.substr(0, text.find_first_of("/?"));
  text.remove_prefix(authority.size());
  return {.origin = read_origin(scheme, fold(authority)),
          .target = fmt::format("{}{}", text.starts_with('/') ? "" : "/", text)};
}

bool Url::is_loopback() const {
  const std::string authority = origin.substr(origin.rfind('/') + 1) + ':';
  return authority.starts_with("localhost:") || authority.starts_with("127.0.0.1:") ||
         authority.starts_with("[::1]:");
}

}  // namespace deskgate
