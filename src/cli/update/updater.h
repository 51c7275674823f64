// Fetches a release, and has its own `install` script put it in place.
#pragma once

#include <functional>
#include <optional>

#include "setup/release.h"

namespace deskgate::cli::update {

class Updater {
 public:
  Updater(std::string_view address, std::string_view public_key);

  // None if this version is the newest. Throws blocked if the release is older, or cannot be trusted.
  std::optional<setup::Tarball> newer() const;
  // However it fails or ends, either the old version or the new one is installed whole.
  void install(const setup::Tarball& tarball) const;

 private:
  // `take` gets the file piece by piece.
  void fetch(std::string_view name, std::size_t most_bytes,
             const std::function<void(std::string_view)>& take) const;
  std::string text_of(std::string_view name) const;
  void download(const setup::Tarball& tarball, const std::string& file) const;

  std::string folder_;
  std::string public_key_;
};

}  // namespace deskgate::cli::update
