// Past these, a document is refused.
#pragma once

#include <cstdint>
#include <string_view>

namespace deskgate::platform {

inline constexpr std::int64_t kMostFileBytes = 200'000'000;
inline constexpr std::size_t kMostTextBytes = 16'000'000;
// Of the XML in one office file.
inline constexpr std::size_t kMostUnpackedBytes = 100'000'000;
inline constexpr int kMostPages = 2'000;
inline constexpr int kMostPixels = 250'000'000;

inline constexpr std::string_view kEncrypted = "The file is encrypted: it needs a password.";

}  // namespace deskgate::platform
