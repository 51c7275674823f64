#pragma once

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include "base/descriptor.h"

namespace deskgate::platform {

// Follows no link anywhere in `path`. Sets errno if it fails.
inline Descriptor open_directly(int base, const char* path, std::uint64_t flags, std::uint64_t resolve = 0) {
  const open_how how{
      .flags = flags | O_NOFOLLOW | O_CLOEXEC, .mode = 0, .resolve = resolve | RESOLVE_NO_SYMLINKS};
  return Descriptor(static_cast<int>(::syscall(SYS_openat2, base, path, &how, sizeof(how))));
}

// Fails with EXDEV at a mount point, before the mounted filesystem is asked anything.
inline Descriptor open_subfolder(const Descriptor& parent, const char* name) {
  return open_directly(parent.get(), name, O_RDONLY | O_DIRECTORY, RESOLVE_NO_XDEV);
}

}  // namespace deskgate::platform
