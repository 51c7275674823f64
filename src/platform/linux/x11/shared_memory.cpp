#include "platform/linux/x11/shared_memory.h"

#include <sys/mman.h>

#include "base/descriptor.h"
#include "base/failure.h"

namespace deskgate::platform::x11 {

SharedMemory::SharedMemory(const Connection& x, std::size_t size)
    : x_(x), size_(size), segment_(xcb_generate_id(x)), memory_(MAP_FAILED) {
  const Descriptor file(::memfd_create("screenshot", MFD_CLOEXEC));
  if (::ftruncate(file.get(), static_cast<off_t>(size)) == 0)
    memory_ = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file.get(), 0);
  if (memory_ == MAP_FAILED) fail(Code::failed, "There is no memory for a screenshot of {} bytes.", size);
  xcb_shm_attach_fd(x, segment_, ::dup(file.get()), 0);
}

SharedMemory::~SharedMemory() {
  xcb_shm_detach(x_, segment_);
  ::munmap(memory_, size_);
}

}  // namespace deskgate::platform::x11
