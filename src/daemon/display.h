// The display server that the daemon finds itself on.
#pragma once

#include <memory>

#include "platform/linux/wayland/desktop.h"
#include "platform/linux/x11/capture.h"
#include "platform/linux/x11/clipboard.h"
#include "platform/linux/x11/input.h"
#include "setup/finding.h"

namespace deskgate::daemon {

using platform::wayland::Envoy;

// Null unless a Wayland compositor answers. Call before the daemon has a second thread or a secret.
std::unique_ptr<Envoy> envoy_to_wayland();

class Display {
 public:
  Display(Envoy* envoy, apps::Accessibility& accessibility);

  // Null on X11.
  platform::wayland::Desktop* wayland() const { return wayland_.get(); }

  apps::Windows& windows() { return either<apps::Windows>(windows_); }
  apps::Input& input() { return either<apps::Input>(input_); }
  apps::Clipboard& clipboard() { return either<apps::Clipboard>(clipboard_); }
  apps::Capture& capture() { return either<apps::Capture>(capture_); }

  setup::Findings findings();

 private:
  template <class Port>
  Port& either(Port& on_x11) {
    return wayland_ ? *wayland_ : on_x11;
  }

  const std::unique_ptr<platform::wayland::Desktop> wayland_;
  // These connect when they are first used.
  platform::x11::Display x11_;
  platform::x11::Windows windows_{x11_};
  platform::x11::Input input_{x11_};
  platform::x11::Clipboard clipboard_{x11_};
  platform::x11::Capture capture_;
};

}  // namespace deskgate::daemon
