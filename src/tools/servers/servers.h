// Other MCP servers behind the gate. Their tools appear as SERVER__TOOL.
#pragma once

#include <list>

#include "gate/accepted_config.h"
#include "tools/servers/server.h"

namespace deskgate::tools::servers {

// Starts each server of the config file once the user has accepted it. It must outlive every call.
class Servers {
 public:
  Servers(Parts parts, gate::AcceptedConfig& config);
  ~Servers();

 private:
  struct Entry {
    std::string accepted_as;
    gate::ServerDefinition definition;
    std::unique_ptr<Server> server;
  };

  void start_accepted();
  void shelve(const Entry& entry, const Offers& offers, gate::ServerState state, std::string problem) const;
  gate::Plan plan(const Entry& entry, const std::shared_ptr<const Offer>& offer, const json::value& arguments,
                  gate::Inquiry& inquiry) const;
  api::Result run(const Entry& entry, const Offer& offer, const json::value& arguments,
                  const gate::Permit& permit) const;

  const Parts parts_;
  gate::AcceptedConfig& config_;
  mutable std::mutex starting_;
  std::list<Entry> entries_;
  Signal::Subscription listening_;
};

}  // namespace deskgate::tools::servers
