// Files that only the user may read.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/descriptor.h"

namespace deskgate::store {

// Opens a regular file and sets its mode to 0600. A missing folder is made, with mode 0700.
Descriptor open_private(const std::filesystem::path& file, int flags);
void write_all(const Descriptor& to, std::string_view bytes, const std::filesystem::path& file);
// Has the disk hold that much for the file, whose size stays as it is. With no room, it does nothing.
void set_room_aside(const Descriptor& file, std::int64_t bytes);

// The local token. It is made if the file is missing.
std::string local_token(const std::filesystem::path& file);
std::string new_token();

}  // namespace deskgate::store
