// The commands that any caller may use.
#pragma once

#include <string>

namespace deskgate::cli {

struct CallOptions {
  std::string tool;
  // JSON, or "-" for standard input.
  std::string arguments = "{}";
  // Where to save the result's first image.
  std::string image;
  bool as_json = false;
};

void call(const CallOptions& options);
void status(bool as_json);

// Up to a request's limit, and refused beyond it.
std::string read_input();

}  // namespace deskgate::cli
