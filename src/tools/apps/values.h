// set_value: each kind of element in its own way, and always read back.
#pragma once

#include "api/apps.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

void perform(Visit& visit, const api::SetValue& set);

}  // namespace deskgate::apps
