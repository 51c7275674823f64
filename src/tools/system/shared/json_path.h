// Reads JSON by JSON Pointer. What is missing, or of another type, reads as empty.
#pragma once

#include "base/json.h"

namespace deskgate::tools::system {

std::string text_at(const json::value& root, std::string_view pointer);
std::int64_t number_at(const json::value& root, std::string_view pointer);
bool flag_at(const json::value& root, std::string_view pointer);
const json::array& list_at(const json::value& root, std::string_view pointer);

}  // namespace deskgate::tools::system
