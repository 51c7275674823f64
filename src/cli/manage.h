// The commands that manage the daemon. Each is a route under /v1/manage/.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace deskgate::cli {

// Prints what was done. A change that loosens waits for the user to accept it on a card.
void change(std::string_view route, const json::object& arguments);

struct Listing {
  std::string_view route;
  std::vector<std::string_view> columns;
  std::string_view when_empty;
};

void list(const Listing& listing, bool as_json);
void history(json::object arguments, std::size_t limit, bool as_json);
void issue_token(const json::object& arguments);
void show_level();
// Reads the value from a prompt or from standard input. An argument would show in `ps` and the shell's
// history.
void add_key(json::object arguments);

}  // namespace deskgate::cli
