// Edits one table of a TOML file in place: every other line stays as the user wrote it.
#pragma once

#include <string>

#include "base/json.h"

namespace deskgate::cli::clients {

// Lays `values` over the table [section.name], or removes that table if `values` is null. Throws
// invalid_params, naming the line.
std::string with_toml_entry(const std::string& text, const std::string& section, const std::string& name,
                            const json::value& values);

}  // namespace deskgate::cli::clients
