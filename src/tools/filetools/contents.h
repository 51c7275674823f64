#pragma once

#include <filesystem>
#include <vector>

#include "api/file_tools.h"

namespace deskgate::tools::filetools {

// The files directly in the folder whose names say that the tool takes them, with "page 2" before "page 10".
// Hidden files and links are left out. Throws if there is none.
std::vector<std::filesystem::path> files_for(const api::FileToolSpec& spec,
                                             const std::filesystem::path& folder);

}  // namespace deskgate::tools::filetools
