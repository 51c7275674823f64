// RE2 on std::string_view, which some of its versions do not take. Whoever includes this links re2.
#pragma once

#include <re2/re2.h>

#include <string_view>

namespace deskgate {

inline re2::StringPiece piece_of(std::string_view text) {
  return {text.data(), text.size()};
}

template <class... Groups>
bool full_match(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::FullMatch(piece_of(text), pattern, groups...);
}

template <class... Groups>
bool partial_match(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::PartialMatch(piece_of(text), pattern, groups...);
}

}  // namespace deskgate
