#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/failure.h"
#include "base/json.h"

namespace deskgate::api {

struct Image {
  std::string mime_type;
  std::string bytes;
};

struct Result {
  std::string text;
  std::optional<json::object> structured;
  std::vector<Image> images;
  // In place of the text and the images: another server's MCP content, as it came.
  std::optional<json::array> content;

  // One JSON object, as text and as structured content.
  static Result of(json::object object) {
    std::string text = to_text(object);
    return {.text = std::move(text), .structured = std::move(object)};
  }
};

using Reply = std::variant<Result, Failure>;

}  // namespace deskgate::api
