// UTF-8 as code points. Needs no ICU library at run time, so the `deskgate` command stays small.
#pragma once

#include <string>
#include <string_view>

namespace deskgate::utf8 {

// Each invalid sequence becomes U+FFFD.
std::u32string decode(std::string_view text);
std::string encode(std::u32string_view points);
void append(std::string& text, char32_t point);

// The same text with each invalid sequence replaced by U+FFFD.
std::string scrub(std::string text);

std::size_t length(std::string_view text);
// The first `count` code points.
std::string_view prefix(std::string_view text, std::size_t count);

}  // namespace deskgate::utf8
