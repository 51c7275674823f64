#pragma once

#include "tools/system/storage/ports.h"

namespace deskgate::platform {

class Disk : public tools::system::Disk {
 public:
  std::vector<tools::system::Usage> measure(const std::vector<std::filesystem::path>& paths,
                                            const tools::system::Interest& interest,
                                            tools::system::Pulse& pulse) override;
  bool holds_tracked_files(const std::filesystem::path& folder) override;
};

}  // namespace deskgate::platform
