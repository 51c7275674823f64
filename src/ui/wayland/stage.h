#pragma once

#include <map>

#include "platform/linux/wayland/desktop.h"
#include "ui/wayland/layer.h"

namespace deskgate::ui::wayland {

// GNOME has no layers. There the extension keeps the card and the strip above.
class Stage final : public ui::Stage {
 public:
  explicit Stage(platform::wayland::Desktop& desktop) : desktop_(desktop) {}

  std::unique_ptr<Watch> watch(QWidget& window, std::function<void()> on_uncovered) override;
  void show_above(QWidget& window, Place place) override;
  void step_back(QWidget& window) override;

 private:
  platform::wayland::Desktop& desktop_;
  platform::wayland::Registry registry_{display_of_qt()};
  const bool has_layers_ = Layer::prepare(registry_);
  std::map<const QWidget*, Layer*> layers_;
};

}  // namespace deskgate::ui::wayland
