#pragma once

#include "ui/stage/stage.h"

namespace deskgate::ui::x11 {

class Stage final : public ui::Stage {
 public:
  std::unique_ptr<Watch> watch(QWidget& window, std::function<void()> on_uncovered) override;
  void show_above(QWidget& window, Place place) override;
  void step_back(QWidget& window) override;
};

}  // namespace deskgate::ui::x11
