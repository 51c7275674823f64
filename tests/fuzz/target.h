// What the fuzz targets share. A target fails on a crash, on any exception but a Failure, and on `require`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "base/failure.h"

#define FUZZ_TARGET(function)                                                         \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) { \
    function({reinterpret_cast<const char*>(data), size});                            \
    return 0;                                                                         \
  }

namespace deskgate::fuzz {

inline void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

// Whether `work` took its input. It may refuse it, with a reason.
template <class Work>
bool accepts(const Work& work) {
  try {
    work();
    return true;
  } catch (const Failure& failure) {
    require(*failure.what() != '\0', "a refusal says why");
    return false;
  }
}

// Removes the first line, and returns it.
inline std::string_view first_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

}  // namespace deskgate::fuzz
