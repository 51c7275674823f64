// The bytes that a process runs, or that a launcher would.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/apps/programs.h"

namespace deskgate::platform {

struct Program {
  enum class Form {
    // An executable, a script or an AppImage.
    file,
    flatpak,
    snap,
    // An interpreter that runs code which cannot be found on disk as it was run.
    unknown,
  };

  Form form = Form::file;
  // The file's name, the Flatpak's id or the snap's name.
  std::string name;
  // The file, or the folder that the Flatpak or the snap is deployed in.
  std::filesystem::path path;
  // Where the file's bytes can be read even after `path` has been replaced.
  std::filesystem::path content;
  // Whether `path` is this very file, or was until root replaced it. Only then can a package vouch for it.
  bool is_at_path = true;
  // Differs whenever the bytes may.
  std::string stamp;
};

std::optional<Program> program_of(apps::Pid pid);
// `command` is a program and its arguments.
std::optional<Program> program_for(const std::vector<std::string>& command);
Program deployed(Program::Form form, std::string name, const std::filesystem::path& folder);

std::string stamp_of(const struct stat& status);

}  // namespace deskgate::platform
