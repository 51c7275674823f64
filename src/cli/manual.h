// The man page and the shells' completions. Both come from the parser's own description of the command.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace deskgate::cli {

struct Usage {
  struct Option {
    // "--limit" and "-n", or none for an argument that goes by position.
    std::vector<std::string> flags;
    // What stands for its value, as in "CLIENT". Empty if it takes none.
    std::string value;
    std::string description;
    bool required = false;
  };

  std::string name;
  std::string description;
  std::vector<Option> options;
  std::vector<Usage> commands;
};

std::string man_page(const Usage& program);

// What may follow `words`, one a line. Nothing, where a file's name may.
std::string completions(const Usage& program, std::span<const std::string> words);

}  // namespace deskgate::cli
