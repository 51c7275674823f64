// The launchers of the freedesktop.org Desktop Entry specification.
#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "platform/linux/apps/program.h"

namespace deskgate::platform {

struct DesktopEntry {
  std::filesystem::path file;
  std::string id;
  std::string name;
  std::string icon;
  std::vector<std::string> categories;
  Program program;
  // The name that it runs `program` by, before any link is followed.
  std::string command_name;
  // `program` is a script, which may hand over to the real one.
  bool is_script = false;
  bool has_options = false;
  bool takes_files = false;
  // In the desktop's menu.
  bool shown = false;

  bool starts(const Program& running) const;
};

// The entry that best stands for a program comes before its others.
std::vector<DesktopEntry> read_desktop_entries();
// Changes when an entry is added, replaced or removed.
std::string desktop_entries_stamp();

std::shared_future<int> launch(const DesktopEntry& entry, const std::vector<std::string>& files);

}  // namespace deskgate::platform
