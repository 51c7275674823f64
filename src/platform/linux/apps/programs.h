#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "platform/linux/apps/desktop_entries.h"
#include "tools/apps/programs.h"

namespace deskgate::platform {

class Programs : public apps::Programs {
 public:
  std::optional<apps::Identity> identify(apps::Pid pid) override;
  std::string publisher(const apps::Identity& app) override;
  bool hosts_terminal(apps::Pid pid) override;
  std::vector<apps::Launcher> launchers() override;
  std::shared_future<int> launch(const apps::Launcher& launcher,
                                 const std::vector<std::string>& files) override;

 private:
  using Entries = std::vector<DesktopEntry>;

  struct Source {
    Program program;
    // Empty until it is first asked for.
    std::string publisher;
  };

  std::shared_ptr<const Entries> entries(bool fresh);
  apps::Identity identity_of(const Program& program, const Entries& entries);

  std::mutex mutex_;
  std::shared_ptr<const Entries> entries_;
  std::string entries_stamp_;
  std::map<std::string, Source> sources_;
};

}  // namespace deskgate::platform
