#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "platform/linux/x11/shared_memory.h"
#include "tools/apps/display.h"

namespace deskgate::platform::x11 {

class Capture : public apps::Capture {
 public:
  api::Image take(const apps::Shot& shot) override;

 private:
  // Setting these up takes as long as the picture does, so one set is kept for the next.
  struct Equipment {
    Connection x;
    std::optional<SharedMemory> memory;
  };

  std::unique_ptr<Equipment> equip(std::size_t bytes);

  std::mutex mutex_;
  std::unique_ptr<Equipment> spare_;
};

}  // namespace deskgate::platform::x11
