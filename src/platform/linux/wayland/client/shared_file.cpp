#include "platform/linux/wayland/client/shared_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "base/failure.h"

namespace deskgate::platform::wayland {

SharedFile::SharedFile(std::size_t size)
    : file_(::memfd_create("deskgate", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  // Sealed, since reading past the end of a file that was cut short would kill the daemon.
  const bool is_made = file_ && ::ftruncate(file_.get(), static_cast<off_t>(size)) == 0 &&
                       ::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK) == 0;
  void* memory =
      is_made ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0) : MAP_FAILED;
  if (memory == MAP_FAILED) fail(Code::failed, "There is no room for {} bytes of shared memory.", size);
  bytes_ = {static_cast<char*>(memory), size};
}

SharedFile::~SharedFile() {
  ::munmap(bytes_.data(), bytes_.size());
}

}  // namespace deskgate::platform::wayland
