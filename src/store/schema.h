#pragma once

#include <span>

namespace deskgate::store {

// The migrations of state.db, in order. A released one never changes: add another.
std::span<const char* const> schema();

}  // namespace deskgate::store
