#include "tools/commands/held_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/failure.h"
#include "base/home.h"

namespace deskgate::tools::commands {

HeldFolder::HeldFolder(const std::string& path, const std::filesystem::path& home)
    : given_(expand_home(path, home)) {
  if (!given_.is_absolute()) fail(Code::invalid_params, "`cwd` must be an absolute path, or start with ~/.");
  std::error_code error;
  real_ = std::filesystem::canonical(given_, error);
  descriptor_ = Descriptor(::open(real_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!descriptor_) {
    fail(Code::not_found, "Cannot run in {}: {}.", path,
         error ? error.message() : std::generic_category().message(errno));
  }
}

void HeldFolder::recheck() const {
  std::error_code gone;
  struct stat held {};
  struct stat there {};
  if (std::filesystem::canonical(given_, gone) != real_ || ::fstat(descriptor_.get(), &held) != 0 ||
      ::stat(real_.c_str(), &there) != 0 || held.st_dev != there.st_dev || held.st_ino != there.st_ino) {
    fail(Code::stale, "{} is no longer the folder that the card showed.", given_.string());
  }
}

}  // namespace deskgate::tools::commands
