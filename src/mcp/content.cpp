#include "mcp/content.h"

#include "base/bytes.h"
#include "mcp/message.h"

namespace deskgate::mcp {
namespace {

json::object text_item(std::string_view text) {
  return {{"type", "text"}, {"text", text}};
}

// Every agent reads the whole list, so it is spared the bounds that only keep nonsense out: a text's length,
// a number's where that is vast, the same both ways or only says "from 1", and that there are no other
// arguments. A call that passes one is told the bound.
void drop_outer_bounds(json::object& schema) {
  constexpr std::int64_t kVast = 100'000'000;
  for (const char* key : {"minLength", "maxLength", "minItems"}) schema.erase(key);
  if (member(schema, "additionalProperties") == false) schema.erase("additionalProperties");
  const std::int64_t* most = member(schema, "maximum").if_int64();
  if (most == nullptr || *most >= kVast || member(schema, "minimum") == -*most) {
    for (const char* key : {"minimum", "maximum"}) schema.erase(key);
  }
  if (json::value* items = schema.if_contains("items")) drop_outer_bounds(items->as_object());
  if (json::value* properties = schema.if_contains("properties")) {
    for (auto& property : properties->as_object()) drop_outer_bounds(property.value().as_object());
  }
}

// `destructiveHint` means nothing for a read, and `openWorldHint` is true unless it is given: an app or a
// command can reach the network and show what strangers wrote.
json::object annotations_of(const api::Spec& spec) {
  json::object hints{{"readOnlyHint", spec.read_only}};
  if (!spec.read_only) hints["destructiveHint"] = true;
  if (spec.kind == api::Kind::read) hints["openWorldHint"] = false;
  return hints;
}

json::object describe(api::Spec spec) {
  if (spec.server.empty()) drop_outer_bounds(spec.input_schema);
  json::object tool{{"name", spec.name}, {"title", spec.title}, {"description", spec.description}};
  tool["inputSchema"] = std::move(spec.input_schema);
  tool["annotations"] = annotations_of(spec);
  if (!spec.output_schema.empty()) tool["outputSchema"] = std::move(spec.output_schema);
  return tool;
}

}  // namespace

json::object tool_list(std::vector<api::Spec> specs) {
  json::object list;
  json::array& tools = list["tools"].emplace_array();
  for (api::Spec& spec : specs) tools.emplace_back(describe(std::move(spec)));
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
