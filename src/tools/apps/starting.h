// start_app.
#pragma once

#include "api/apps.h"
#include "gate/plan.h"
#include "tools/apps/hands.h"

namespace deskgate::apps {

gate::Plan plan_start(const Desktop& desktop, Seat& seat, const api::StartApp& request,
                      gate::Inquiry& inquiry);

}  // namespace deskgate::apps
