#pragma once

#include <string>

#include "platform/linux/wayland/client/envoy.h"
#include "platform/linux/wayland/client/registry.h"

namespace deskgate::platform::wayland {

// A connection of the daemon's own to the compositor, beside that of its windows.
class Client {
 public:
  // Throws no_display.
  explicit Client(Envoy& envoy);

  Registry* operator->() { return &registry_; }
  Registry& operator*() { return registry_; }
  bool is_open() const { return wl_display_get_error(display_.get()) == 0; }

  // The text of the keymap that apps have now.
  std::string keymap();
  // False too where the compositor shows the clipboard only to the focused window.
  bool clipboard_has(std::string_view type);

 private:
  Owned<wl_display> display_;
  Registry registry_{display_.get()};
};

}  // namespace deskgate::platform::wayland
