// Files that belong to the user and to another program.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace deskgate::cli::clients {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// Claude Code keeps its history in the file that lists its servers, which reaches tens of megabytes.
inline constexpr std::size_t kMostFileBytes = std::size_t{256} << 20U;

// Empty if there is no such file.
std::string read_text(const std::filesystem::path& file);

// Replaces the file in one step, keeping its mode and any link that leads to it. A new file is the user's
// alone. Throws stale if the file no longer holds `before`.
void replace_text(const std::filesystem::path& file, std::string_view before, std::string_view after);

// The line end that the text uses.
std::string_view newline_of(std::string_view text);

// The lines from the first that differs to the last, marked with - and +.
std::string difference(std::string_view before, std::string_view after);

}  // namespace deskgate::cli::clients
