#pragma once

#include <cstdint>
#include <string>

namespace deskgate {

// "512 B", "1.5 kB", "640 MB": in powers of 1000, as file managers have it.
std::string size_text(std::uint64_t bytes);

}  // namespace deskgate
