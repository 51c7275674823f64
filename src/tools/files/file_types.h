#pragma once

#include <string>
#include <string_view>

#include "api/files.h"

namespace deskgate::tools::files {

// In lower case, with no dot.
std::string extension_of(std::string_view name);

struct TypeOfFile {
  api::FileType type = api::FileType::other;
  // Whether it can be a paper, and has text that can be read.
  bool readable = false;
};

TypeOfFile type_of(std::string_view name);

}  // namespace deskgate::tools::files
