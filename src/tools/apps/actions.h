// A list of actions: checked whole, shown on the card, and done in order.
#pragma once

#include <span>

#include "api/apps.h"
#include "api/reply.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

std::string_view tool_of(const api::Action& action);

// Throws for whatever can be known to fail before anything is sent.
void check_actions(const Desktop& desktop, Memory& memory, std::span<const api::Action> actions);

// For the card: `Click button "Save"`.
std::string describe(Memory& memory, const api::Action& action);
// For the audit log: how much text, never which.
json::object summarize(std::span<const api::Action> actions);

// Stops at the first failure. Returns what changed, once the app has settled.
api::Result perform_all(Visit& visit, std::span<const api::Action> actions);

}  // namespace deskgate::apps
