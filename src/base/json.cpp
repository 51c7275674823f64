#include "base/json.h"

#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>

#include "base/failure.h"
#include "base/utf8.h"

namespace deskgate {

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
  return parser.release();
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
