#include "base/json.h"

#include <algorithm>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "base/failure.h"
#include "base/utf8.h"

namespace deskgate {
namespace {

// Boost reads 1e999 as infinity, and would write that as a word that is no JSON.
bool is_finite(const json::value& value) {
  if (const json::array* items = value.if_array()) return std::ranges::all_of(*items, is_finite);
  if (const json::object* members = value.if_object())
    return std::ranges::all_of(*members, [](const auto& member) { return is_finite(member.value()); });
  return !value.is_double() || std::isfinite(value.get_double());
}

}  // namespace

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.max_depth = kMostJsonDepth;
  json::parser parser({}, options);
  boost::system::error_code error;
  const std::size_t read = parser.write(text.data(), text.size(), error);
  if (error == json::error::too_deep) {
    fail(Code::invalid_params, "The JSON is nested more than {} levels deep.", kMostJsonDepth);
  }
  if (error) fail(Code::invalid_params, "This is not valid JSON: {} at byte {}.", error.message(), read);
  json::value value = parser.release();
  if (!is_finite(value)) fail(Code::invalid_params, "The JSON holds a number that is too large.");
  return value;
}

std::string to_text(const json::value& value) {
  return utf8::scrub(json::serialize(value));
}

std::string to_readable(const json::value& value) {
  if (value.is_double()) return fmt::format("{}", value.get_double());
  std::string inside;
  const auto next = [&]() -> std::string& { return inside += inside.empty() ? "" : ", "; };
  if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) next() += to_readable(item);
    return '[' + inside + ']';
  }
  if (!value.is_object()) return to_text(value);
  for (const auto& member : value.get_object()) {
    next() += to_text(member.key()) + ": " + to_readable(member.value());
  }
  return '{' + inside + '}';
}

}  // namespace deskgate
