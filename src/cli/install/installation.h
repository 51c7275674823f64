// Where this copy of deskgate stands, and who keeps it up to date.
#pragma once

#include <filesystem>
#include <string>

namespace deskgate::cli::install {

struct Installation {
  using Path = std::filesystem::path;
  // `other` is a build folder, a `cmake --install`, a tarball that was only unpacked, or the lone client.
  enum class Kind { tarball, package, other };

  Kind kind = Kind::other;
  // The folder of this version's programs.
  Path programs;
  // The command, by a path that an update leaves valid: for files that name it.
  Path command;
  // What holds bin/ and share/, likewise. Empty if it is not installed.
  Path prefix;

  // As it was when the process first asked.
  static const Installation& own();

  // Nothing if it can.
  std::string why_it_cannot_update() const;
  // A program of the version that is installed now, which this process may no longer be.
  Path newest(const char* program) const { return weakly_canonical(command).replace_filename(program); }
};

}  // namespace deskgate::cli::install
