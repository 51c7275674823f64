// `deskgate mcp`.
#pragma once

namespace deskgate::cli {

// Serves MCP on standard input and output until the client goes away.
//
// Calls go to the daemon as they are, on one connection, which is this process's session, and results come
// back unparsed. What needs no daemon is answered here, and so is everything while there is none.
void relay_mcp();

}  // namespace deskgate::cli
