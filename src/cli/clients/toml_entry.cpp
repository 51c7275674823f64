#include "cli/clients/toml_entry.h"

// Compiled in, so that the command needs no library more and can be linked statically.
#define TOML_HEADER_ONLY 1
// Its assertions fire on typos such as "[~a]", just before it would report them.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <set>
#include <sstream>

#include "base/failure.h"
#include "base/text.h"
#include "cli/clients/text_file.h"

namespace deskgate::cli::clients {
namespace {

toml::table parse_toml(const std::string& text) try {
  return toml::parse(text);
} catch (const toml::parse_error& wrong) {
  fail(Code::invalid_params, "line {}: {}", wrong.source().begin.line, wrong.description());
}

// An entry holds texts, numbers, lists of texts, and tables of these.
toml::table as_toml(const json::object& values) {
  toml::table table;
  for (const auto& [name, value] : values) {
    const std::string_view key = name;
    if (value.is_string()) table.insert(key, std::string(value.get_string()));
    if (value.is_int64()) table.insert(key, value.get_int64());
    if (value.is_object()) table.insert(key, as_toml(value.get_object()));
    if (!value.is_array()) continue;
    toml::array texts;
    for (const json::value& item : value.get_array()) texts.push_back(std::string(item.as_string()));
    table.insert(key, std::move(texts));
  }
  return table;
}

void collect_lines(const toml::node& node, std::set<std::size_t>& lines) {
  const toml::table* table = node.as_table();
  lines.insert(node.source().begin.line);
  if (table != nullptr && !table->is_inline()) {
    for (const auto& [key, child] : *table) collect_lines(child, lines);
    return;
  }
  for (std::size_t line = node.source().begin.line; line <= node.source().end.line; ++line)
    lines.insert(line);
}

// The blank line above a header goes with it.
std::string without_lines_of(const toml::node& node, std::string_view text) {
  std::set<std::size_t> lines;
  collect_lines(node, lines);
  std::string kept(text.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  text.remove_prefix(kept.size());
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const bool above_header = trim(line).empty() && lines.contains(number + 1) && text.starts_with('[');
    if (!lines.contains(number) && !above_header) kept += line;
  }
  return kept;
}

void append_table(std::string& text, const toml::table& table) {
  const std::string newline(newline_of(text));
  if (!text.empty()) text += text.ends_with('\n') ? newline : newline + newline;
  std::stringstream lines;
  lines << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings);
  for (std::string line; std::getline(lines, line);) text += line + newline;
}

}  // namespace

std::string with_toml_entry(const std::string& text, const std::string& section, const std::string& name,
                            const json::value& values) {
  const toml::table before = parse_toml(text);
  const toml::node* old = before[section][name].node();
  toml::table entry = old != nullptr && old->is_table() ? *old->as_table() : toml::table();
  if (values.is_object()) {
    for (auto&& [key, value] : as_toml(values.get_object())) entry.insert_or_assign(key, value);
    entry.erase("url");
  }
  if (values.is_null() ? old == nullptr : old != nullptr && old->is_table() && *old->as_table() == entry) {
    return text;
  }
  if (const toml::node* all = before.get(section);
      all && (!all->is_table() || all->as_table()->is_inline())) {
    fail(Code::invalid_params, "line {}: write `{}` as tables, like [{}.NAME], for deskgate to change it",
         all->source().begin.line, section, section);
  }

  std::string after = old != nullptr ? without_lines_of(*old, text) : text;
  entry.is_inline(false);
  if (values.is_object()) append_table(after, toml::table{{section, toml::table{{name, std::move(entry)}}}});
  // Whatever the layout was, a file that the client could not read is never written.
  parse_toml(after);
  return after;
}

}  // namespace deskgate::cli::clients
