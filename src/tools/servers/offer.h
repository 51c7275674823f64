// Another server's tools and results, in the shapes in which deskgate passes them on. Nothing that a server
// says of itself is believed, and nothing malformed reaches a client, which would drop the whole list for it.
#pragma once

#include <map>
#include <memory>

#include "api/reply.h"
#include "api/spec.h"
#include "gate/card.h"
#include "gate/server_definition.h"

namespace deskgate::tools::servers {

struct Offer {
  api::Spec spec;
  // As its server listed it.
  json::object definition;
};

struct Offers {
  // By their names here.
  std::map<std::string, std::shared_ptr<const Offer>> tools;
  // How many definitions were not valid.
  std::size_t left_out = 0;
};

Offers offers_of(const gate::ServerDefinition& server, const json::array& definitions);

// The card for a call. Throws invalid_params for arguments that no card could show.
gate::Notice notice_of(const gate::ServerDefinition& server, const Offer& offer, const json::value& arguments,
                       bool runs_commands);

// Throws what a result reports as its tool's error, or that it is malformed.
api::Result result_from(json::object result);

}  // namespace deskgate::tools::servers
