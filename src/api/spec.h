#pragma once

#include <string>
#include <string_view>

#include "api/fields.h"
#include "base/names.h"

namespace deskgate::api {

// What a call can do, which decides how the user is asked. A consent changes deskgate's own rules.
DESKGATE_ENUM(Kind, read, app, tool, action, command, key, consent);

// What an argument struct says of its tool, as `static constexpr About about`.
struct About {
  std::string_view name;
  std::string_view title;
  Kind kind;
  bool read_only = false;
  std::string_view description;
};

// A tool as clients see it.
struct Spec {
  std::string name;
  std::string title;
  Kind kind;
  bool read_only = false;
  std::string description;
  json::object input_schema;
  // Empty if it has none.
  json::object output_schema;
  // For another server's tool: that server, and a digest of its command and the tool's definition.
  std::string server;
  std::string fingerprint;
};

template <class Args>
Spec spec_of() {
  const About& about = Args::about;
  return {.name = std::string(about.name),
          .title = std::string(about.title),
          .kind = about.kind,
          .read_only = about.read_only,
          .description = std::string(about.description),
          .input_schema = schema(Args{}.fields())};
}

}  // namespace deskgate::api
