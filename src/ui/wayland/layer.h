#pragma once

#include <QFrame>

#include "platform/linux/wayland/client/registry.h"
#include "platform/linux/wayland/compositor.h"
#include "ui/stage/stage.h"

struct zwlr_layer_surface_v1;

namespace deskgate::ui::wayland {

wl_display* display_of_qt();

// Shows a window in the overlay layer, which lies above full-screen windows too. Qt 6.4 knows no layers, so
// it is made to leave the window's surface without a role, and this gives it one.
class Layer final : public QObject {
 public:
  using OnChange = std::function<void(const platform::wayland::Layer&)>;

  // Whether the compositor has layers. Call before the first window shows.
  static bool prepare(platform::wayland::Registry& registry);

  // It belongs to the window.
  Layer(QWidget& window, platform::wayland::Registry& registry, Stage::Place place, OnChange on_change);

  void show();
  void step_back();

 private:
  bool eventFilter(QObject* window, QEvent* event) override;
  void give_role();
  void commit();
  void tell() const;

  QWidget& window_;
  platform::wayland::Registry& registry_;
  const Stage::Place place_;
  const OnChange on_change_;
  platform::wayland::Owned<zwlr_layer_surface_v1> role_;
  // A layer has no frame or shadow to set it off from what lies below.
  QFrame* edge_ = new QFrame(&window_);
};

}  // namespace deskgate::ui::wayland
