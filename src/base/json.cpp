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

}  // namespace deskgate
