// Who may come in by which door. It needs only a request's head, so a stranger's body is never read.
#pragma once

#include <variant>

#include "gate/ports.h"
#include "http/visit.h"

namespace deskgate::http {

// The caller, or the refusal.
std::variant<gate::Caller, Response> admit(const Request& head, Door door, gate::Tokens& tokens);

}  // namespace deskgate::http
