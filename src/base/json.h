// The one way in and the one way out for JSON.
#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <string_view>

namespace deskgate {

namespace json = boost::json;

inline constexpr std::size_t kMostJsonDepth = 64;
inline constexpr std::size_t kMostRequestBytes = std::size_t{16} << 20U;

// Throws invalid_params, naming the cause.
json::value parse_json(std::string_view text);

// Always valid UTF-8, whatever the strings held.
std::string to_text(const json::value& value);
// The same for people: with spaces, and 0.5 where that has 5E-1.
std::string to_readable(const json::value& value);

}  // namespace deskgate
