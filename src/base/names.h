// An enum declared with BOOST_DEFINE_ENUM_CLASS is spelled in files and on the wire as it is in the code.
#pragma once

#include <boost/describe/enum.hpp>
#include <boost/describe/enum_from_string.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate {

template <class Enum>
std::string_view name_of(Enum value) {
  return boost::describe::enum_to_string(value, "");
}

template <class Enum>
std::optional<Enum> named(std::string_view name) {
  Enum value{};
  const std::string text(name);
  const bool known = boost::describe::enum_from_string(text.c_str(), value) && name_of(value) == name;
  return known ? std::optional(value) : std::nullopt;
}

template <class Enum>
std::vector<std::string_view> names_of() {
  std::vector<std::string_view> names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto enumerator) { names.emplace_back(enumerator.name); });
  return names;
}

}  // namespace deskgate
