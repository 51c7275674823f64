#pragma once

#include "mcp/client.h"
#include "tools/keys/web.h"

namespace deskgate::tools::servers {

// Streamable HTTP. `keys` are the headers that go with every request.
std::unique_ptr<mcp::Transport> over_http(keys::Web& web, Url url, mcp::Headers keys, mcp::Inbox& inbox);

}  // namespace deskgate::tools::servers
