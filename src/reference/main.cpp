// Prints docs/tools.md from the tools' declarations.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "api/catalog.h"

namespace deskgate {
namespace {

constexpr std::string_view kIntroduction = R"(# Tools

<!-- Written by `scripts/lint --fix` from the declarations in src/api. -->

A tool's kind decides how the user is asked: see [approvals.md](approvals.md). An argument that is `null`
counts as left out, and an unknown one is `invalid_params`.
)";

// Whole numbers as people write them, whatever their JSON type.
std::string spelled(const json::value& value) {
  return value.is_double() ? fmt::to_string(value.get_double()) : to_text(value);
}

std::string type_of(const json::object& schema) {
  std::vector<std::string> alternatives;
  if (const json::value* choices = schema.if_contains("enum")) {
    for (const json::value& choice : choices->as_array())
      alternatives.push_back(fmt::format("`{}`", choice.as_string().c_str()));
  } else if (const json::value* types = schema.if_contains("anyOf")) {
    for (const json::value& type : types->as_array()) alternatives.push_back(type_of(type.as_object()));
  } else if (const json::value* items = schema.if_contains("items")) {
    return "list of " + type_of(items->as_object());
  } else {
    return schema.at("type").as_string().c_str();
  }
  return fmt::to_string(fmt::join(alternatives, ", "));
}

std::string limits_of(const json::object& schema) {
  constexpr std::array kBounds{std::array{"minimum", "maximum", ""},
                               std::array{"minLength", "maxLength", " characters"},
                               std::array{"minItems", "maxItems", " items"}};
  for (const auto& [least, most, unit] : kBounds) {
    const json::value* from = schema.if_contains(least);
    const json::value* to = schema.if_contains(most);
    if (to != nullptr)
      return fmt::format("{} to {}{}", from != nullptr ? spelled(*from) : "up", spelled(*to), unit);
    if (from != nullptr) return fmt::format("from {}{}", spelled(*from), unit);
  }
  return "";
}

void print_arguments(const json::object& schema) {
  const json::object& properties = schema.at("properties").as_object();
  if (properties.empty()) return;
  const json::array required = schema.contains("required") ? schema.at("required").as_array() : json::array();
  fmt::print("\n| Argument | Type | Limits | Default | Meaning |\n|---|---|---|---|---|\n");
  for (const auto& [name, value] : properties) {
    const json::object& property = value.as_object();
    std::string fallback = std::ranges::count(required, json::value(name)) > 0 ? "required" : "";
    if (const json::value* given = property.if_contains("default"))
      fallback = fmt::format("`{}`", spelled(*given));
    fmt::print("| `{}` | {} | {} | {} | {} |\n", std::string_view(name), type_of(property),
               limits_of(property), fallback, property.at("description").as_string().c_str());
  }
}

void print_reference() {
  const std::vector<api::Spec> tools = api::catalog();
  fmt::print("{}\n| Tool | Kind | What it does |\n|---|---|---|\n", kIntroduction);
  for (const api::Spec& tool : tools) {
    fmt::print("| [`{0}`](#{0}) | {1} | {2} |\n", tool.name, name_of(tool.kind), tool.title);
  }
  for (const api::Spec& tool : tools) {
    fmt::print("\n## {}\n\n{}\n", tool.name, tool.description);
    print_arguments(tool.input_schema);
  }
}

}  // namespace
}  // namespace deskgate

int main() {
  try {
    deskgate::print_reference();
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
