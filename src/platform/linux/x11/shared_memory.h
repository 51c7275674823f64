#pragma once

#include <xcb/shm.h>

#include "platform/linux/x11/connection.h"

namespace deskgate::platform::x11 {

// Memory that the server writes pixels into.
class SharedMemory {
 public:
  SharedMemory(const Connection& x, std::size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::size_t size() const { return size_; }
  xcb_shm_seg_t segment() const { return segment_; }
  std::span<std::uint32_t> pixels() const { return {static_cast<std::uint32_t*>(memory_), size_ / 4}; }

 private:
  const Connection& x_;
  std::size_t size_;
  xcb_shm_seg_t segment_;
  void* memory_;
};

}  // namespace deskgate::platform::x11
