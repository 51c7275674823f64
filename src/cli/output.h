// What the command prints. Text from agents and apps passes through here, and stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace deskgate::cli {

// Whatever would command a terminal, hide or reorder text becomes \uXXXX, which keeps JSON valid too. Line
// breaks and tabs stay. Unlike the card's `visible`, it needs no ICU, which would add 30 MB to a static
// build.
std::string printable(std::string_view text);

// A value for a table: on one line, and with padding counted.
std::string cell(const json::value& value);

// The members named, of each object, in aligned columns under their names. Empty columns are left out.
std::string table(const json::array& rows, const std::vector<std::string_view>& columns);

// To standard output, with a final line break. Throws if it cannot be written.
void print(std::string_view text);
void print_rows(const json::array& rows, const std::vector<std::string_view>& columns,
                std::string_view when_empty, bool as_json);
// To standard error.
void remark(std::string_view text);

}  // namespace deskgate::cli
