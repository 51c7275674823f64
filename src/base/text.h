// Text for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace deskgate {

enum class Lines { one, many };

// Outside text, made safe to show. Whatever would be invisible, move the cursor or reorder the line
// becomes an escape in angle brackets, and padding becomes a count: "a⟨\n⟩b⟨200 spaces⟩c". The opening
// bracket is itself escaped, so no text can pass itself off as an escape. With Lines::many, a line break
// follows the escape of each run of newlines.
std::string visible(std::string_view text, Lines lines = Lines::one);

// For comparing without regard to letter case.
std::string fold(std::string_view text);

// At most `limit` characters, then "…" if there were more.
std::string shorten(std::string_view text, std::size_t limit);

std::string_view trim(std::string_view text);

// Whether the text is one or more ASCII letters, digits and characters of `also`.
bool is_word(std::string_view text, std::string_view also);

// "1 file", "2 files".
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace deskgate
