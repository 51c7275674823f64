#include "mcp/message.h"

#include <boost/json/parse.hpp>

#include "base/failure.h"

namespace deskgate::mcp {
namespace {

constexpr std::size_t kMostOutlineBytes = 4096;
constexpr std::string_view kResponseOpening = R"({"jsonrpc":"2.0","id":)";

bool is_id(const json::value& id) {
  return id.is_string() || id.is_int64() || id.is_uint64();
}

json::value parse_or_refuse(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const Failure& failure) {
    IdFinder finder;
    finder.feed(text);
    throw Error(Fault::parse_error, failure.what(), finder.id());
  }
}

}  // namespace

Error id_in_use(const json::value& id) {
  return {Fault::invalid_request, "A request with this id is still in flight.", id};
}

const json::value& member(const json::object& object, std::string_view key) {
  static const json::value null;
  const json::value* found = object.if_contains(key);
  return found != nullptr ? *found : null;
}

const json::value& member(const json::value& value, std::string_view key) {
  static const json::object empty;
  return member(value.is_object() ? value.get_object() : empty, key);
}

std::string_view text_of(const json::value& value) {
  return value.is_string() ? std::string_view(value.get_string()) : "";
}

const json::value& Message::meta(std::string_view key) const {
  return member(member(params, "_meta"), key);
}

Message parse(std::string_view text) {
  json::value value = parse_or_refuse(text);
  if (!value.is_object()) {
    throw Error(Fault::invalid_request,
                "A message must be a JSON object. Only revision 2025-03-26 has batches.");
  }
  json::object& object = value.get_object();
  Message message{.id = member(object, "id"), .method = std::string(text_of(member(object, "method")))};
  // An error that answers an unreadable request has no id.
  if (!object.contains("error") && object.contains("id") && !is_id(message.id)) {
    throw Error(Fault::invalid_request, "`id` must be a string or an integer.");
  }
  if (text_of(member(object, "jsonrpc")) != "2.0") {
    throw Error(Fault::invalid_request, "`jsonrpc` must be \"2.0\".", message.id);
  }
  if (message.method.empty() && !object.contains("result") && !object.contains("error")) {
    throw Error(Fault::invalid_request, "`method` must name a method.", message.id);
  }
  message.error = member(object, "error");
  json::value& params = object[message.method.empty() ? "result" : "params"];
  if (params.is_object()) {
    message.params = std::move(params.get_object());
  } else if (!params.is_null()) {
    throw Error(Fault::invalid_params, "`params` must be an object.", message.id);
  }
  return message;
}

std::string request(std::string_view method, json::object params, const json::value& id) {
  json::object message{{"jsonrpc", "2.0"}, {"method", method}};
  if (!id.is_null()) message["id"] = id;
  message["params"] = std::move(params);
  return to_text(json::value(std::move(message)));
}

std::string response(const json::value& id, json::object result) {
  json::object message{{"jsonrpc", "2.0"}, {"id", id}};
  message["result"] = std::move(result);
  return to_text(json::value(std::move(message)));
}

std::string response(const Error& error) {
  json::object body{{"code", static_cast<int>(error.fault)}, {"message", error.what()}};
  if (!error.data.is_null()) body["data"] = error.data;
  return to_text({{"jsonrpc", "2.0"}, {"id", error.id}, {"error", body}});
}

std::string response_prefix(const json::value& id) {
  return std::string(kResponseOpening) + to_text(id) + ',';
}

bool is_response(std::string_view text) {
  return text.starts_with(kResponseOpening);
}

void IdFinder::feed(std::string_view text) {
  for (const char byte : text) {
    if (outline_.size() == kMostOutlineBytes) return;
    if (!quoted_ && (byte == '}' || byte == ']')) --depth_;
    if (depth_ <= 1) outline_ += byte;
    if (!quoted_ && (byte == '{' || byte == '[')) ++depth_;
    if (byte == '"' && !escaped_) quoted_ = !quoted_;
    escaped_ = quoted_ && byte == '\\' && !escaped_;
  }
}

json::value IdFinder::id() const {
  boost::system::error_code broken;
  const json::value outline = json::parse(outline_, broken);
  const json::value& id = member(outline, "id");
  return is_id(id) ? id : json::value();
}

}  // namespace deskgate::mcp
