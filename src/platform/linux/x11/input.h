#pragma once

#include "platform/linux/x11/connection.h"
#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

class Input : public apps::Input {
 public:
  explicit Input(Display& display) : display_(display) {}

  void exclusively(const std::function<void()>& step) override { display_.connection()->alone(step); }
  bool grabbed(apps::Device device) override;
  bool has_global_shortcut(std::span<const apps::Chord> chords) override;
  Duration user_idle() override;
  apps::Point pointer() override;
  void move(apps::Point point) override;
  void button(apps::Button button, bool down) override;
  std::unique_ptr<apps::Keyboard> keyboard() override;

 private:
  Display& display_;
};

}  // namespace deskgate::platform::x11
