#pragma once

#include <chrono>
#include <cstdint>

namespace deskgate::tools::filetools {

// Of one image or PDF.
inline constexpr std::uint64_t kMostDocumentBytes = 2'000'000'000;
inline constexpr std::uint64_t kMostPixels = 250'000'000;
inline constexpr std::uint64_t kMostPages = 10'000;
inline constexpr std::uint64_t kMostOcrPages = 1'000;

// Of what goes into one archive, or comes out of one.
inline constexpr std::uint64_t kMostArchiveEntries = 100'000;
inline constexpr std::uint64_t kMostArchiveBytes = 20'000'000'000;
// An archive may expand to this much whatever its own size, and beyond it by kMostExpansion times.
inline constexpr std::uint64_t kFreeExpansionBytes = 500'000'000;
inline constexpr std::uint64_t kMostExpansion = 200;

// Of one process.
inline constexpr std::chrono::minutes kLongestCheck{5};
inline constexpr std::chrono::minutes kLongestJob{120};
inline constexpr std::uint64_t kMostMemoryBytes = 4'000'000'000;

}  // namespace deskgate::tools::filetools
