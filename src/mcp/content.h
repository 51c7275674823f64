// Tools and their results in MCP's shapes, which the REST routes use too.
#pragma once

#include <vector>

#include "api/reply.h"
#include "api/spec.h"

namespace deskgate::mcp {

json::object tool_list(std::vector<api::Spec> specs);
json::object tool_result(api::Reply reply);

}  // namespace deskgate::mcp
