// The routes under /v1/manage/, which the `deskgate` command uses.
#pragma once

#include "http/services.h"
#include "http/visit.h"

namespace deskgate::http {

// The caller has been found to be `local`, on api.sock. Blocks while a card asks for the user's consent.
json::value manage(const Services& services, std::string_view verb, const json::value& arguments,
                   const Visit& visit);

}  // namespace deskgate::http
