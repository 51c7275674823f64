// The tokens that deskgate keeps for the clients that it pairs and the sandboxes that it starts.
#pragma once

#include <filesystem>
#include <string>

#include "http/endpoint.h"

namespace deskgate::cli::clients {

class KeptToken {
 public:
  // Throws invalid_params if `caller` is no caller's name.
  explicit KeptToken(std::string caller);

  const std::filesystem::path& file() const { return file_; }
  // Empty if none is kept.
  std::string read() const;

  // Whether one is kept that the daemon takes. With the daemon down, whether one is kept.
  bool works() const;
  // The one that is kept, if the daemon still takes it, so that the caller's rules last. Otherwise a new one.
  std::string obtain() const;
  // False if there was none to revoke.
  bool revoke() const;

 private:
  std::string caller_;
  std::filesystem::path file_;
};

}  // namespace deskgate::cli::clients
