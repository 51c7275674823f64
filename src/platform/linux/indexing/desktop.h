// What the index asks of the desktop and the kernel, besides inotify.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace deskgate::platform {

// The XDG folders for documents, downloads and the desktop, as config.toml would write them.
std::set<std::string> user_folders(const std::filesystem::path& home);

// Makes the calling thread, and whatever it starts, yield the processor and the disk.
void lower_priority();

}  // namespace deskgate::platform
