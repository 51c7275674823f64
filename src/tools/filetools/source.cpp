#include "tools/filetools/source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/failure.h"

namespace deskgate::tools::filetools {
namespace {

// Opening a pipe must not wait for its other end.
constexpr int kReading = O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC;

// Any write moves the change time, and no program can set it back. Only a folder's name is ever used.
std::string stamp_of(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) return "folder";
  return fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

Source Source::at(const std::filesystem::path& path, std::string name) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0) {
    fail(Code::not_found, "Cannot read {}: {}.", path.string(), std::generic_category().message(errno));
  }
  const bool folder = S_ISDIR(status.st_mode);
  if (!folder && !S_ISREG(status.st_mode)) {
    fail(Code::invalid_params, "{} is neither a file nor a folder.", path.string());
  }
  return {.path = path,
          .name = std::move(name),
          .folder = folder,
          .bytes = folder ? 0 : static_cast<std::uint64_t>(status.st_size),
          .stamp = stamp_of(status)};
}

Descriptor Source::open() const {
  Descriptor file(::open(path.c_str(), kReading));
  struct stat status {};
  if (::fstat(file.get(), &status) != 0 || stamp_of(status) != stamp) {
    fail(Code::stale, "{} has changed since the run was planned.", path.string());
  }
  return file;
}

}  // namespace deskgate::tools::filetools
