// A release is a folder on a web server. Its manifest is a SHA256SUMS file, signed with minisign.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace deskgate::setup {

inline constexpr std::string_view kManifest = "SHA256SUMS";
inline constexpr std::string_view kSignature = "SHA256SUMS.minisig";

struct Version {
  std::array<unsigned, 3> numbers{};

  // As in "1.12.0". Throws invalid_params.
  static Version parse(std::string_view text);
  std::string text() const;
  auto operator<=>(const Version&) const = default;
};

struct Tarball {
  Version version;
  std::string name;
  std::string sha256;
};

// A manifest that the holder of a key has signed. There is no other way to read one.
class Manifest {
 public:
  // The signature and the key are as minisign writes them. Throws blocked if they do not vouch for the text.
  Manifest(std::string text, std::string_view signature, std::string_view public_key);

  // The newest for a processor, named as by `uname -m`. Throws not_found.
  Tarball tarball_for(std::string_view machine) const;

 private:
  std::string text_;
};

}  // namespace deskgate::setup
