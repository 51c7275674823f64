#pragma once

#include <chrono>
#include <string>

namespace deskgate::cli {

// Reads a client's hook event, asks on the card, and prints the answer. Whatever goes wrong, it denies.
[[noreturn]] void hook(const std::string& client, std::chrono::seconds deadline);

}  // namespace deskgate::cli
