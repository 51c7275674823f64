#pragma once

#include <map>
#include <mutex>

#include "platform/linux/atspi/tree.h"

namespace deskgate::platform::atspi {

// The apps on the accessibility bus. It finds the bus again after a restart.
class Registry : public apps::Accessibility {
 public:
  // Some apps look only once, as they start, for whether anyone wants their tree.
  Registry() { processes(); }

  std::vector<apps::Pid> processes() override;
  std::vector<std::shared_ptr<apps::Tree>> trees(apps::Pid pid) override;
  bool is_reachable() {
    processes();
    const std::scoped_lock lock(mutex_);
    return bus_.has_value();
  }

 private:
  void connect();
  void refresh();

  std::mutex mutex_;
  std::string address_;
  std::optional<Bus> bus_;
  // By bus name.
  std::map<std::string, std::shared_ptr<Tree>> trees_;
};

}  // namespace deskgate::platform::atspi
