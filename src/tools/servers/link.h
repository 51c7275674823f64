#pragma once

#include "gate/server_definition.h"
#include "mcp/client.h"
#include "tools/masking/key_mask.h"
#include "tools/servers/parts.h"

namespace deskgate::tools::servers {

// One run of a server's process, or one session with its URL. Nothing that comes out of it holds a key.
class Link {
 public:
  // `changed` is the Inbox's.
  Link(const gate::ServerDefinition& server, const Parts& parts, std::function<void()> changed,
       const std::stop_token& stop);
  ~Link();

  mcp::Client& client() { return client_; }
  mcp::Inbox& inbox() { return inbox_; }
  const masking::KeyMask& mask() const { return mask_; }
  // Masks every text in it.
  void mask(json::value& value) const;

 private:
  std::unique_ptr<mcp::Transport> connect(const gate::ServerDefinition& server, const Parts& parts,
                                          const std::stop_token& stop);

  const bool has_keys_;
  masking::KeyMask mask_;
  mcp::Inbox inbox_;
  const std::unique_ptr<mcp::Transport> transport_;
  mcp::Client client_{inbox_, *transport_};
};

std::filesystem::path log_of(const gate::ServerDefinition& server, const Parts& parts);

}  // namespace deskgate::tools::servers
