// Stream sockets, on which nothing waits without a limit.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "base/clock.h"
#include "base/descriptor.h"
#include "http/address.h"

namespace deskgate::http {

class Socket {
 public:
  static constexpr Duration kForever = Duration::max();

  explicit Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

  // Each throws std::system_error.
  static Socket connect(const std::filesystem::path& path);
  static Socket connect(const Authority& authority, Duration patience);
  static Socket listen(const std::filesystem::path& path);
  static Socket listen(const Authority& authority);

  int fd() const { return descriptor_.get(); }
  unsigned port() const;

  // Whether there is something to read, or the end, in time.
  bool wait(Duration patience) const;
  // What has come, in `buffer`. Empty at the end, and if nothing comes in time.
  std::string_view read(std::span<char> buffer, Duration patience) const;
  // False if the other side is gone, or takes nothing for that long.
  bool write(std::string_view first, std::string_view second, Duration patience) const;
  // As much as there is room for now. Returns how much that was.
  std::size_t write_some(std::string_view bytes) const;
  // Ends the connection, and wakes whoever waits on it.
  void hang_up() const;

 private:
  Descriptor descriptor_;
};

}  // namespace deskgate::http
