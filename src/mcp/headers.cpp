#include "mcp/headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/bytes.h"
#include "base/text.h"
#include "mcp/message.h"

namespace deskgate::mcp {
namespace {

constexpr std::string_view kMirror = "x-mcp-header";

const json::object& properties_of(const json::value& schema) {
  static const json::object none;
  const json::object* properties = member(schema, "properties").if_object();
  return properties != nullptr ? *properties : none;
}

std::size_t count_mirrors(const json::value& value) {
  std::size_t count = member(value, kMirror).is_string() ? 1 : 0;
  if (const json::object* members = value.if_object()) {
    for (const auto& each : *members) count += count_mirrors(each.value());
  } else if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) count += count_mirrors(item);
  }
  return count;
}

void gather_valid_mirrors(const json::value& schema, std::set<std::string>& names) {
  for (const auto& property : properties_of(schema)) {
    const std::string_view name = text_of(member(property.value(), kMirror));
    const json::value& type = member(property.value(), "type");
    const bool simple = type == "string" || type == "integer" || type == "boolean";
    if (simple && is_word(name, "!#$%&'*+-.^_`|~")) names.insert(fold(name));
    gather_valid_mirrors(property.value(), names);
  }
}

}  // namespace

std::string header_in_base64(std::string_view text) {
  return "=?base64?" + base64(text) + "?=";
}

std::string header_text(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
  return plain && trim(text) == text && !text.starts_with("=?base64?") ? std::string(text)
                                                                       : header_in_base64(text);
}

bool has_valid_mirrors(const json::value& schema) {
  std::set<std::string> names;
  gather_valid_mirrors(schema, names);
  return names.size() == count_mirrors(schema);
}

void mirror_arguments(const json::value& schema, const json::value& arguments, Headers& headers) {
  for (const auto& property : properties_of(schema)) {
    const std::string_view name = text_of(member(property.value(), kMirror));
    const json::value& value = member(arguments, property.key());
    if (!name.empty() && !value.is_null()) {
      headers.emplace_back(fmt::format("Mcp-Param-{}", name),
                           header_text(value.is_string() ? std::string(text_of(value)) : to_readable(value)));
    }
    mirror_arguments(property.value(), value, headers);
  }
}

void drop_mirrors(json::value& schema) {
  if (!schema.is_object()) return;
  schema.get_object().erase(kMirror);
  if (properties_of(schema).empty()) return;
  for (auto& property : schema.at("properties").get_object()) drop_mirrors(property.value());
}

}  // namespace deskgate::mcp
