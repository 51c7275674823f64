// Edits JSON with comments in place: every byte outside the edit stays as the user wrote it.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace deskgate::cli::clients {

// Every method throws invalid_params, naming the line, if the text is broken or a key on the path is there
// twice.
class Jsonc {
 public:
  // Keys, and in an array the item's number.
  using Path = std::vector<std::string>;

  // A text of nothing but blanks and comments counts as an empty object.
  explicit Jsonc(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }

  // Null if it is not there.
  json::value get(const Path& path) const;
  // Each makes what is missing above.
  void set(const Path& path, const json::value& value);
  void append(const Path& array, const json::value& item);
  // Whatever this leaves empty goes too.
  void erase(Path path);

 private:
  std::string text_;
};

}  // namespace deskgate::cli::clients
