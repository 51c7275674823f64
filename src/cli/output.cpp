#include "cli/output.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>

#include "base/failure.h"
#include "base/utf8.h"
#include "mcp/message.h"

namespace deskgate::cli {
namespace {

constexpr std::size_t kMostSpaces = 8;
// One long value does not push every row's later columns out of sight.
constexpr std::size_t kWidestColumn = 40;

// Controls, line separators, and Unicode's default ignorable code points.
constexpr std::array<std::pair<char32_t, char32_t>, 21> kHidden{{
    {0x00, 0x08},       {0x0B, 0x1F},     {0x7F, 0x9F},     {0xAD, 0xAD},       {0x34F, 0x34F},
    {0x61C, 0x61C},     {0x115F, 0x1160}, {0x17B4, 0x17B5}, {0x180B, 0x180F},   {0x200B, 0x200F},
    {0x2028, 0x202E},   {0x2060, 0x206F}, {0x2800, 0x2800}, {0x3164, 0x3164},   {0xFE00, 0xFE0F},
    {0xFEFF, 0xFEFF},   {0xFFA0, 0xFFA0}, {0xFFF0, 0xFFFB}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A},
    {0xE0000, 0xE0FFF},
}};

bool is_hidden(char32_t point) {
  const auto* range = std::ranges::lower_bound(kHidden, point, {}, &std::pair<char32_t, char32_t>::second);
  return range != kHidden.end() && range->first <= point;
}

std::string escape(std::uint32_t point) {
  if (point <= 0xFFFF) return fmt::format("\\u{:04x}", point);
  return escape(0xD800 + ((point - 0x10000) >> 10U)) + escape(0xDC00 + (point & 0x3FFU));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char32_t point : utf8::decode(text)) {
    if (is_hidden(point)) {
      shown += escape(point);
    } else {
      utf8::append(shown, point);
    }
  }
  return shown;
}

std::string cell(const json::value& value) {
  if (value.is_null()) return "";
  if (value.is_bool()) return value.get_bool() ? "yes" : "no";
  const std::string text = printable(value.is_string() ? std::string(value.get_string()) : to_text(value));
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t spaces = std::min(text.find_first_not_of(' ', at), text.size()) - at;
    if (spaces > kMostSpaces) {
      shown += fmt::format("⟨{} spaces⟩", spaces);
      at += spaces - 1;
    } else {
      shown += text[at] == '\n' ? "\\n" : text[at] == '\t' ? "\\t" : std::string(1, text[at]);
    }
  }
  return shown;
}

std::string table(const json::array& rows, const std::vector<std::string_view>& columns) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const std::string_view column : columns) {
    std::vector<std::string> cells(1, std::string(column));
    std::ranges::transform(column, cells[0].begin(),
                           [](char c) { return static_cast<char>(std::toupper(c)); });
    std::size_t width = 0;
    for (const json::value& row : rows) {
      width = std::max(width, utf8::length(cells.emplace_back(cell(mcp::member(row, column)))));
    }
    if (width == 0) continue;
    width = std::clamp(width, column.size(), kWidestColumn);
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row].append(cells[row]).append(2 + width - std::min(width, utf8::length(cells[row])), ' ');
    }
  }
  std::string text;
  for (const std::string& line : lines) text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  return text;
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "The output could not be written");
  }
}

void print_rows(const json::array& rows, const std::vector<std::string_view>& columns,
                std::string_view when_empty, bool as_json) {
  if (as_json) return print(printable(to_text(rows)));
  print(rows.empty() ? when_empty : table(rows, columns));
}

void remark(std::string_view text) {
  std::fputs((printable(text) + '\n').c_str(), stderr);
}

}  // namespace deskgate::cli
