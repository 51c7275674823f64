#include "platform/linux/indexing/desktop.h"

#include <glib.h>
#include <sys/resource.h>

namespace deskgate::platform {

std::set<std::string> user_folders(const std::filesystem::path& home) {
  std::set<std::string> folders;
  for (const auto& [which, usual] : {std::pair(G_USER_DIRECTORY_DOCUMENTS, "Documents"),
                                     {G_USER_DIRECTORY_DOWNLOAD, "Downloads"},
                                     {G_USER_DIRECTORY_DESKTOP, "Desktop"}}) {
    const char* set = g_get_user_special_dir(which);
    const std::filesystem::path folder = set != nullptr ? set : home / usual;
    const std::string relative = folder.lexically_relative(home);
    // The home folder itself stands for "none".
    if (relative != ".") folders.insert(relative.starts_with("..") ? folder.string() : "~/" + relative);
  }
  return folders;
}

void lower_priority() {
  constexpr int kNiceness = 10;
  // On Linux it is a thread's own, and its priority for the disk follows from it.
  ::setpriority(PRIO_PROCESS, 0, kNiceness);
}

}  // namespace deskgate::platform
