#include "tools/files/held_file.h"

#include <fcntl.h>

#include "base/failure.h"
#include "base/version.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::files {

Stamp stamp_of(const struct stat& facts) {
  // The device is left out, since its number can change with a reboot.
  std::uint64_t stamp = 0;
  const auto mix = [&](auto value) {
    stamp = (stamp ^ static_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15U;
    stamp ^= stamp >> 32U;
  };
  for (const char sign : version()) mix(sign);
  mix(facts.st_ino);
  mix(facts.st_size);
  for (const timespec& time : {facts.st_mtim, facts.st_ctim}) {
    mix(time.tv_sec);
    mix(time.tv_nsec);
  }
  return static_cast<Stamp>(stamp);
}

Descriptor open_without_links(const std::filesystem::path& path, int flags) {
  constexpr int kAlways = O_NOFOLLOW | O_CLOEXEC;
  Descriptor folder(::open("/", O_PATH | kAlways));
  for (const std::filesystem::path& part : path.parent_path().relative_path()) {
    folder = Descriptor(::openat(folder.get(), part.c_str(), O_PATH | O_DIRECTORY | kAlways));
    if (!folder) return folder;
  }
  return Descriptor(
      ::openat(folder.get(), path.has_filename() ? path.filename().c_str() : ".", flags | kAlways));
}

HeldFile HeldFile::open(const std::filesystem::path& real) {
  // A pipe with no writer would block.
  HeldFile file{.path = real, .descriptor = open_without_links(real, O_RDONLY | O_NONBLOCK | O_NOCTTY)};
  if (!file.descriptor || ::fstat(file.descriptor.get(), &file.facts) != 0) {
    const int error = errno;
    fail(error == EACCES ? Code::failed : Code::not_found, "Cannot open {}: {}.", numbers::mask_path(real),
         std::generic_category().message(error));
  }
  if (!S_ISREG(file.facts.st_mode)) fail(Code::invalid_params, "{} is not a file.", numbers::mask_path(real));
  return file;
}

void HeldFile::recheck() const {
  struct stat now {};
  if (::fstat(open_without_links(path, O_PATH).get(), &now) != 0 || now.st_dev != facts.st_dev ||
      stamp_of(now) != stamp_of(facts)) {
    fail(Code::stale, "{} is no longer the file that the card showed.", numbers::mask_path(path));
  }
}

}  // namespace deskgate::tools::files
