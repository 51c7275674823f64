#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace deskgate::gate {

// Never reused: a new token under an old name is another caller.
using CallerId = std::int64_t;

// Who the token says. The default is a program that came with no token.
struct Caller {
  static constexpr CallerId kUnidentified = 0;
  static constexpr CallerId kLocal = 1;

  CallerId id = kUnidentified;
  std::string name = "An unidentified program on this computer";

  bool identified() const { return id != kUnidentified; }
};

// The names that the user gives to callers and keys. Throws invalid_params.
void check_name(std::string_view of, std::string_view name);

// What a remembered answer is about: an app, a tool, or one use of a key.
struct Subject {
  // As in "app:org.xfce.mousepad".
  std::string id;
  std::string name;
  // What vouches for it, such as an app's publisher. An allow holds for this origin only; a deny, for any.
  std::string origin;

  bool operator==(const Subject&) const = default;
};

}  // namespace deskgate::gate
