#pragma once

#include <filesystem>
#include <string>

namespace deskgate {

// The path with `home` for a leading "~". Any other stays as it is.
inline std::filesystem::path expand_home(const std::string& path, const std::filesystem::path& home) {
  return path == "~" || path.starts_with("~/") ? home.string() + path.substr(1) : path;
}

}  // namespace deskgate
