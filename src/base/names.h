// An enum declared with DESKGATE_ENUM is spelled in files and on the wire as it is in the code.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The function is never defined or called: its type carries the spelling to wherever the enum goes.
#define DESKGATE_ENUM(Enum, ...)   \
  enum class Enum { __VA_ARGS__ }; \
  ::deskgate::Spelling<#__VA_ARGS__> spelling_of(Enum)

namespace deskgate {

template <std::size_t size>
struct Literal {
  consteval Literal(const char (&given)[size]) { std::copy_n(given, size, text); }
  char text[size]{};
};

template <Literal list>
struct Spelling {
  static constexpr std::string_view kList = list.text;
};

// "one, two" as its names.
std::vector<std::string_view> split_names(std::string_view list);

template <class Enum>
const std::vector<std::string_view>& names_of() {
  static const std::vector<std::string_view> kNames = split_names(decltype(spelling_of(Enum()))::kList);
  return kNames;
}

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of<Enum>().at(static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> named(std::string_view name) {
  const std::vector<std::string_view>& names = names_of<Enum>();
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? std::optional(static_cast<Enum>(found - names.begin())) : std::nullopt;
}

}  // namespace deskgate
