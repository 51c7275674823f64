// A scene as the text that a tool returns.
#pragma once

#include <string>

#include "api/apps.h"
#include "tools/apps/scene.h"

namespace deskgate::apps {

// Names the app and its windows.
std::string heading(const App& app, const Scene& scene);

// Gives the lines their indexes, and remembers them for the next diff. `root` is the ref of `request.root`.
std::string report(const Desktop& desktop, const App& app, Memory& memory, const Scene& scene,
                   const api::GetState& request, std::string_view root = {});

}  // namespace deskgate::apps
