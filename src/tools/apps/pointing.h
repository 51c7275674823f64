// click, scroll and drag.
#pragma once

#include "api/apps.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

void perform(Visit& visit, const api::Click& click);
void perform(Visit& visit, const api::Scroll& scroll);
void perform(Visit& visit, const api::Drag& drag);

// A plain click, through the tree where that does the job.
void press(Visit& visit, const Found& found);
// A plain click with the pointer, after scrolling to the element.
void point_and_click(Visit& visit, const Found& found);

}  // namespace deskgate::apps
