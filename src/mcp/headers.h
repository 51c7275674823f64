// The modern era repeats parts of a request's body in HTTP headers.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace deskgate::mcp {

using Headers = std::vector<std::pair<std::string, std::string>>;

// Any text as a header's value: in base64, unless it is plain.
std::string header_text(std::string_view text);
std::string header_in_base64(std::string_view text);

// Whether every `x-mcp-header` in a tool's input schema is one that the specification allows.
bool has_valid_mirrors(const json::value& schema);
// Adds a header for each argument that the schema marks.
void mirror_arguments(const json::value& schema, const json::value& arguments, Headers& headers);
// For a schema that is offered on: the marks are for the hop to its own server.
void drop_mirrors(json::value& schema);

}  // namespace deskgate::mcp
