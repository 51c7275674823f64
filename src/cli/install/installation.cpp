#include "cli/install/installation.h"

namespace deskgate::cli::install {
namespace {

namespace fs = std::filesystem;
using Kind = Installation::Kind;

Installation around(const fs::path& program) {
  const fs::path programs = program.parent_path();
  const fs::path command = program.filename() == "deskgated" ? programs / "deskgate" : program;
  fs::path prefix = programs.parent_path().parent_path();
  std::error_code absent;
  if (programs.filename() != "deskgate" ||
      !fs::equivalent(prefix / "bin/deskgate", programs / "deskgate", absent)) {
    return {.programs = programs, .command = command};
  }
  // The tarball's `install` puts each version in a folder of its own, beside a link to the one in use.
  const fs::path current = prefix.parent_path() / "current";
  const bool is_tarball = fs::exists(prefix / "install", absent) && fs::is_symlink(current, absent);
  if (is_tarball) prefix = current;
  return {.kind = is_tarball         ? Kind::tarball
                  : prefix == "/usr" ? Kind::package
                                     : Kind::other,
          .programs = programs,
          .command = prefix / "bin/deskgate",
          .prefix = prefix};
}

}  // namespace

const Installation& Installation::own() {
  static const Installation kOwn = around(fs::read_symlink("/proc/self/exe"));
  return kOwn;
}

std::string Installation::why_it_cannot_update() const {
  if (kind == Kind::package) return "Your package manager owns this installation, and updates it.";
  if (kind == Kind::other) {
    return "Only an installed tarball updates itself. Update this copy in the way that you got it.";
  }
  if (fs::exists(newest("deskgate-update"))) return "";
  return "This build has no release address and key, so it looks for no update.";
}

}  // namespace deskgate::cli::install
