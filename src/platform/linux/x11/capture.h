#pragma once

#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

class Capture : public apps::Capture {
 public:
  api::Image take(const apps::Shot& shot) override;
};

}  // namespace deskgate::platform::x11
