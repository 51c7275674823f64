// What the user is asked about an app.
#pragma once

#include "gate/plan.h"
#include "tools/apps/desktop.h"

namespace deskgate::apps {

// A plan with its subject and its card, and nothing to run yet. Throws blocked for an app that is never
// offered.
gate::Plan plan_for(const Desktop& desktop, const Identity& app, gate::Inquiry& inquiry);

}  // namespace deskgate::apps
