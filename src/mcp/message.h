// JSON-RPC messages, as MCP uses them.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/json.h"

namespace deskgate::mcp {

// Sends one message to the other side.
using Send = std::function<void(std::string_view message)>;

enum class Fault {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  header_mismatch = -32020,
  unsupported_version = -32022,
};

// A fault of the protocol. A tool's failure is not one: it is a result, which the model gets to read.
struct Error : std::runtime_error {
  Error(Fault kind, const std::string& message, json::value request_id = {}, json::value more = {})
      : std::runtime_error(message), fault(kind), id(std::move(request_id)), data(std::move(more)) {}

  Fault fault;
  json::value id;
  json::value data;
};

Error id_in_use(const json::value& id);

struct Message {
  // Null in a notification.
  json::value id;
  // Empty in a response.
  std::string method;
  // In a response, its result, which is empty if it was an error.
  json::object params;
  json::value error;

  bool is_request() const { return !method.empty() && !id.is_null(); }
  // A member of the parameters' `_meta`, or null.
  const json::value& meta(std::string_view key) const;
};

// Throws Error, with the message's id where it can be made out.
Message parse(std::string_view text);

// Null if there is no such member, or if `value` is no object.
const json::value& member(const json::value& value, std::string_view key);
const json::value& member(const json::object& object, std::string_view key);
// Empty if `value` is no string.
std::string_view text_of(const json::value& value);

// A notification, if `id` is null.
std::string request(std::string_view method, json::object params, const json::value& id = {});
std::string response(const json::value& id, json::object result);
std::string response(const Error& error);
// How every response to `id` begins, and nothing else does. A relay matches on it, and parses no result.
std::string response_prefix(const json::value& id);
// For the messages made here.
bool is_response(std::string_view text);

// Finds the id of a message that is too long, too deep or too broken to parse, in constant memory. Without
// it the client could not tell which request was refused, and would wait.
class IdFinder {
 public:
  void feed(std::string_view text);
  // Null if there is none to be found.
  json::value id() const;

 private:
  // The message with whatever is nested in it left out.
  std::string outline_;
  std::ptrdiff_t depth_ = 0;
  bool quoted_ = false;
  bool escaped_ = false;
};

}  // namespace deskgate::mcp
