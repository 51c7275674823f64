#include "tools/servers/offer.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "base/utf8.h"
#include "mcp/client.h"

namespace deskgate::tools::servers {
namespace {

using mcp::member;
using mcp::text_of;

constexpr std::size_t kMostNameBytes = 128;
constexpr std::size_t kMostTitleCharacters = 200;
constexpr std::size_t kMostErrorCharacters = 100'000;
constexpr std::size_t kMostArgumentBytes = 1'000'000;
// A command is never folded.
constexpr std::size_t kMostCommandBytes = 30'000;
constexpr std::size_t kCharactersOfDetail = 300;

// One that clients would refuse is respelled, with a digest that keeps it apart from others.
std::string name_here(std::string_view server, std::string_view tool) {
  std::string name = fmt::format("{}__{}", server, tool);
  if (is_word(name, "_-.") && name.size() <= kMostNameBytes) return name;
  name.resize(std::min<std::size_t>(name.size(), 55));
  std::ranges::replace_if(
      name,
      [](char byte) {
        return !is_word({&byte, 1}, "-");
      },
      '_');
  return fmt::format("{}_{}", name, sha256_hex(tool).substr(0, 8));
}

bool is_object_schema(const json::value& schema) {
  const json::value& properties = member(schema, "properties");
  const json::value& required = member(schema, "required");
  const auto is_schema = [](const auto& property) { return property.value().is_object(); };
  const auto is_name = [](const json::value& name) { return name.is_string(); };
  return member(schema, "type") == "object" &&
         (properties.is_null() ||
          (properties.is_object() && std::ranges::all_of(properties.get_object(), is_schema))) &&
         (required.is_null() || (required.is_array() && std::ranges::all_of(required.get_array(), is_name)));
}

// Some servers write "none" as null, which clients refuse.
json::object without_nulls(const json::value& given) {
  json::object kept;
  for (const auto& each : given.get_object()) {
    const bool optional = each.key() == "properties" || each.key() == "required";
    if (!optional || !each.value().is_null()) kept.insert(each);
  }
  return kept;
}

// Some servers list an object's members in another order at each start.
json::value in_order(json::value value) {
  if (json::array* items = value.if_array()) {
    for (json::value& item : *items) item = in_order(std::move(item));
  } else if (json::object* members = value.if_object()) {
    std::map<std::string, json::value> sorted;
    for (auto& each : *members) sorted.emplace(each.key(), in_order(std::move(each.value())));
    members->clear();
    for (auto& [key, each] : sorted) members->emplace(key, std::move(each));
  }
  return value;
}

std::string fingerprint_of(const gate::ServerDefinition& server, const json::value& tool) {
  json::array vouched{server.name, server.identity};
  for (const char* key : {"name", "title", "description", "inputSchema", "outputSchema", "annotations"}) {
    vouched.push_back(in_order(member(tool, key)));
  }
  return sha256_hex(to_text(vouched));
}

Offer offer_of(const gate::ServerDefinition& server, const json::value& tool) {
  const std::string_view name = text_of(member(tool, "name"));
  const std::string_view title = text_of(member(tool, "title"));
  json::value input = member(tool, "inputSchema");
  mcp::drop_mirrors(input);
  const json::value& output = member(tool, "outputSchema");
  return {.spec = {.name = name_here(server.name, name),
                   .title = shorten(title.empty() ? name : title, kMostTitleCharacters),
                   .kind = api::Kind::tool,
                   .description = std::string(text_of(member(tool, "description"))),
                   .input_schema = without_nulls(input),
                   .output_schema = is_object_schema(output) ? without_nulls(output) : json::object(),
                   .server = server.name,
                   .fingerprint = fingerprint_of(server, tool)},
          .definition = tool.get_object()};
}

// The start of every argument comes before the rest of any, so that a long one pushes none out of sight.
std::vector<gate::Notice::Detail> details_of(const std::vector<std::string>& lines) {
  std::vector<gate::Notice::Detail> details(lines.size());
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string_view rest = lines[index];
    const auto take = [&] {
      const std::string_view piece = utf8::prefix(rest, kCharactersOfDetail);
      rest.remove_prefix(piece.size());
      return fmt::format("{}{}", piece, rest.empty() ? "" : "…");
    };
    const std::string name = shorten(rest.substr(0, rest.find(": ")), 20);
    details[index].text = take();
    while (!rest.empty()) details.push_back({fmt::format("({}, continued) {}", name, take())});
  }
  return details;
}

bool is_content(const json::value& item) {
  const auto has = [](const json::value& object, const char* key) { return member(object, key).is_string(); };
  const json::value& type = member(item, "type");
  const json::value& resource = member(item, "resource");
  if (type == "image" || type == "audio") return has(item, "data") && has(item, "mimeType");
  if (type == "resource") return has(resource, "uri") && (has(resource, "text") || has(resource, "blob"));
  if (type == "resource_link") return has(item, "uri") && has(item, "name");
  return type == "text" && has(item, "text");
}

std::string texts_in(const json::array& content) {
  std::vector<std::string_view> texts;
  for (const json::value& item : content) {
    if (member(item, "type") == "text") texts.push_back(text_of(member(item, "text")));
  }
  return fmt::format("{}", fmt::join(texts, "\n"));
}

}  // namespace

Offers offers_of(const gate::ServerDefinition& server, const json::array& definitions) {
  Offers offers;
  for (const json::value& tool : definitions) {
    const json::value& schema = member(tool, "inputSchema");
    if (text_of(member(tool, "name")).empty() || !is_object_schema(schema)) continue;
    if (!server.url.empty() && !mcp::has_valid_mirrors(schema)) continue;
    const auto offer = std::make_shared<const Offer>(offer_of(server, tool));
    offers.tools.emplace(offer->spec.name, offer);
  }
  offers.left_out = definitions.size() - offers.tools.size();
  return offers;
}

gate::Notice notice_of(const gate::ServerDefinition& server, const Offer& offer, const json::value& arguments,
                       bool runs_commands) {
  if (!arguments.is_object()) fail(Code::invalid_params, "The arguments must be a JSON object.");
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  for (const auto& argument : arguments.get_object()) {
    const std::string_view name = argument.key();
    lines.push_back(fmt::format("{}: {}",
                                is_word(name, "_-") ? std::string(name) : to_text(json::string(name)),
                                to_readable(argument.value())));
    bytes += lines.back().size();
  }
  if (const std::size_t most = runs_commands ? kMostCommandBytes : kMostArgumentBytes; bytes > most) {
    fail(Code::invalid_params,
         "The arguments are over {} bytes, more than a card can show. Send less at once.", most);
  }

  // Its title and its annotations are the server's own claims, so they are not shown.
  const std::string tool = shorten(text_of(member(offer.definition, "name")), kMostTitleCharacters);
  gate::Notice notice{.title = fmt::format("{} {} of the server {}",
                                           runs_commands ? "Run a command with" : "Use", tool, server.name),
                      .icon = runs_commands ? "utilities-terminal" : "network-server",
                      .facts = {{"Server", server.shown}},
                      .warnings = {"What this tool will do cannot be established. It is up to the server."}};
  if (lines.empty()) notice.facts.push_back({"Arguments", "None"});
  for (const std::string& key : server.saved_keys) {
    notice.warnings.push_back(fmt::format("The server has the key {}.", key));
  }
  if (runs_commands) {
    notice.command = fmt::format("{}", fmt::join(lines, "\n"));
  } else {
    notice.details = details_of(lines);
    notice.note = "This session and Always, where offered, allow this tool with any arguments.";
  }
  return notice;
}

api::Result result_from(json::object result) {
  json::value structured = std::move(result["structuredContent"]);
  json::value& content = result["content"];
  if (content.is_null() && !structured.is_null()) content.emplace_array();
  if (!content.is_array() || !std::ranges::all_of(content.get_array(), is_content)) {
    throw mcp::Refusal(Code::failed, "Its result is not valid MCP content.", Effect::unknown);
  }
  json::array& items = content.get_array();
  // Some clients show only text, and the legacy era takes no structured content but an object.
  if (items.empty() && !structured.is_null())
    items.push_back({{"type", "text"}, {"text", to_readable(structured)}});
  if (member(result, "isError") == true) {
    throw mcp::Refusal(Code::failed, "It said: " + shorten(texts_in(items), kMostErrorCharacters) + "\n",
                       Effect::unknown);
  }
  api::Result passed{.content = std::move(items)};
  if (structured.is_object()) passed.structured = std::move(structured.get_object());
  return passed;
}

}  // namespace deskgate::tools::servers
