// Paths as agents and the log get them, and the way back.
#pragma once

#include <filesystem>
#include <string>

namespace deskgate::tools::numbers {

// "/home/a/visa 4111111111111111.pdf" as "/home/a/visa [card-kqzb].pdf". The tag tells apart files that
// differ only in their number. It comes from the file's inode, so it says nothing of the number.
std::string mask_path(const std::filesystem::path& path);

// The real path for an absolute one that `mask_path` gave. Any other comes back as it is, also if there is no
// such file. Throws invalid_params if several files fit.
std::filesystem::path unmask_path(const std::filesystem::path& masked);

}  // namespace deskgate::tools::numbers
