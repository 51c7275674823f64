#pragma once

#include "platform/linux/x11/connection.h"
#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

class Clipboard : public apps::Clipboard {
 public:
  explicit Clipboard(Display& display) : display_(display) {}

  // Asks only which formats are on offer, never for the content.
  bool holds_secret() override;

 private:
  Display& display_;
};

}  // namespace deskgate::platform::x11
