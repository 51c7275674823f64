#pragma once

#include <string>
#include <string_view>

namespace deskgate {

// An http or https address. Only spellings that every parser reads alike are accepted, and requests are
// made to `origin + target`: so the origin that was compared is the one that is contacted.
struct Url {
  // "https://example.com:8443", in lower case and without a default port.
  std::string origin;
  // The path and the query. It starts with a slash.
  std::string target;

  // Throws invalid_params.
  static Url parse(std::string_view text);

  bool is_encrypted() const { return origin.starts_with("https:"); }
  bool is_loopback() const;
  std::string text() const { return origin + target; }
};

}  // namespace deskgate
