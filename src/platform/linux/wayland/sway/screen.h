// What wlroots lets a client learn of the screen.
#pragma once

#include "platform/linux/wayland/client/registry.h"
#include "platform/linux/wayland/sway/layout.h"

namespace deskgate::platform::wayland {

// Draws all that the outputs show in `area`.
void copy_screen(Registry& registry, std::span<const Output> outputs, const apps::Rect& area,
                 Picture& picture);

// Nothing tells where the pointer is, but a clear layer over each output is told when it lies under it. Empty
// while a menu keeps the pointer to itself. `nudge` makes sway look again at what lies under it.
std::optional<apps::Point> find_pointer(Registry& registry, std::span<const Output> outputs,
                                        const std::function<void()>& nudge);

}  // namespace deskgate::platform::wayland
