// A tool's arguments are a struct with one table of fields. Its parser, its JSON Schema and its reference
// page all come from that table.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"

namespace deskgate::api {

// A member of a shape that no other slot has.
struct Custom {
  json::object (*schema)();
  std::function<void(const json::value&)> read;
};

// The member that a field fills. What it holds beforehand is the field's default.
using Slot = std::variant<bool*, std::int64_t*, std::optional<std::int64_t>*, double*, std::string*,
                          std::optional<std::string>*, std::vector<std::string>*, std::vector<std::int64_t>*,
                          std::map<std::string, std::string>*, Custom>;

struct Limits {
  bool required = false;
  // Bounds on a number, on a string's characters, or on a list's items.
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
  // The strings allowed, also as the items of a list.
  std::vector<std::string_view> choices;
};

struct Field {
  std::string_view name;
  Slot slot;
  std::string_view description;
  Limits limits;
};

using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second);

// Fills the members. Throws invalid_params, naming the field. A null counts as left out.
void read(const Fields& fields, const json::value& arguments);

// A flat object schema, which every MCP client accepts.
json::object schema(const Fields& fields);

// Reads an argument struct, then runs its `check()`, if it has one, for rules that span fields.
template <class Args>
Args parse(const json::value& arguments) {
  Args args;
  read(args.fields(), arguments);
  if constexpr (requires { args.check(); }) args.check();
  return args;
}

}  // namespace deskgate::api
