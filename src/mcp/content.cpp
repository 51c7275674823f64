#include "mcp/content.h"

#include "base/bytes.h"

namespace deskgate::mcp {
namespace {

json::object text_item(std::string_view text) {
  return {{"type", "text"}, {"text", text}};
}

json::object describe(const api::Spec& spec) {
  json::object tool{{"name", spec.name},
                    {"title", spec.title},
                    {"description", spec.description},
                    {"inputSchema", spec.input_schema},
                    {"annotations",
                     {{"readOnlyHint", spec.read_only},
                      {"destructiveHint", !spec.read_only},
                      // An app or a command can reach the network and show what strangers wrote.
                      {"openWorldHint", spec.kind != api::Kind::read}}}};
  if (!spec.output_schema.empty()) tool["outputSchema"] = spec.output_schema;
  return tool;
}

}  // namespace

json::object tool_list(const std::vector<api::Spec>& specs) {
  json::object list;
  json::array& tools = list["tools"].emplace_array();
  for (const api::Spec& spec : specs) tools.emplace_back(describe(spec));
  return list;
}

json::object tool_result(api::Reply reply) {
  json::object shaped;
  json::array& content = shaped["content"].emplace_array();
  if (const auto* failure = std::get_if<Failure>(&reply)) {
    content.emplace_back(text_item(fmt::format("{}: {}", name_of(failure->code()), failure->what())));
    shaped["isError"] = true;
    return shaped;
  }
  auto& result = std::get<api::Result>(reply);
  if (result.content) {
    content = std::move(*result.content);
  } else if (!result.text.empty() || result.images.empty()) {
    content.emplace_back(text_item(result.text));
  }
  for (const api::Image& image : result.images) {
    content.emplace_back(
        json::object{{"type", "image"}, {"mimeType", image.mime_type}, {"data", base64(image.bytes)}});
  }
  if (result.structured) shaped["structuredContent"] = std::move(*result.structured);
  shaped["isError"] = false;
  return shaped;
}

}  // namespace deskgate::mcp
