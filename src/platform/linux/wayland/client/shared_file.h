#pragma once

#include <cstddef>
#include <span>

#include "base/descriptor.h"

namespace deskgate::platform::wayland {

// Memory that the compositor can be handed, zero at first.
class SharedFile {
 public:
  explicit SharedFile(std::size_t size);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  int descriptor() const { return file_.get(); }
  std::span<char> bytes() const { return bytes_; }

 private:
  Descriptor file_;
  std::span<char> bytes_;
};

}  // namespace deskgate::platform::wayland
