#pragma once

#include <map>

#include "base/descriptor.h"
#include "tools/files/ports.h"

namespace deskgate::platform {

class Inotify final : public tools::files::Watcher {
 public:
  Inotify();

  bool watch(const std::string& folder) override;
  Changes wait(Duration patience, const std::stop_token& stop) override;

 private:
  void take_events(Changes& changes);

  Descriptor events_;
  Descriptor wake_;
  std::map<int, std::string> folders_;
};

}  // namespace deskgate::platform
