// Pictures of an app, and the way back from their pixels to the screen.
#pragma once

#include "api/reply.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

// The scene's window, with the app's popups and dialogs over it. Terminal panes are blank.
api::Result screenshot(Visit& visit, const Scene& scene);

// That of the session's last screenshot, or of one taken now. Throws stale if its window has closed or been
// resized.
Viewport current_viewport(Visit& visit);
Point on_screen(const Viewport& viewport, Point pixel);

}  // namespace deskgate::apps
