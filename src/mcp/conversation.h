// The server's side of MCP, in both eras and for every transport.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "gate/gate.h"
#include "mcp/elicitation.h"
#include "mcp/message.h"

namespace deskgate::mcp {

// What stands behind the protocol.
struct Service {
  std::function<std::vector<api::Spec>()> list;
  std::function<api::Reply(gate::Call)> call;
  // For the client's own prompt, with the session's open questions. Null where there is no gate to ask for
  // it.
  const Clock* clock = nullptr;
  Deferrals* deferrals = nullptr;
  // The list has changed. With none, a subscription is acknowledged and answered no further.
  Signal* changes = nullptr;
  // Told of each message that cannot be read.
  std::function<void(const Error&)> refused = [](const Error& /*error*/) {};
};

// A request that has been received and awaits its answer.
struct Turn {
  Message request;
  std::stop_source cancel;
};

struct Answer {
  // Empty if the request was cancelled.
  std::string text;
  std::optional<Fault> fault;
};

// Whether the request belongs to the era without a handshake.
bool is_modern(const Message& request);

// What one client has said so far: who it is, and which of its calls are in flight.
class Conversation {
 public:
  // Takes messages in their order of arrival, and never blocks. Every turn must be answered. Throws Error.
  std::optional<Turn> receive(Message message);
  // Blocks for as long as the call takes; turns may be answered side by side. `send` gets what precedes the
  // answer, such as progress. `gone` says that the client has disconnected.
  Answer answer(Turn turn, const Service& service, const Send& send, const std::stop_token& gone = {});
  void cancel_all();

 private:
  struct Client {
    std::string name;
    bool prompts = false;
  };

  static Client describe(const json::value& info, const json::value& abilities);
  static json::object answer_modern(Turn& turn, const Service& service, const Send& send);
  json::object answer_legacy(Turn& turn, const Service& service, const Send& send);
  static json::object call_modern(Turn& turn, const Service& service, const Send& send);
  json::object call_legacy(Turn& turn, const Service& service, const Send& send);
  static gate::Call call_of(Turn& turn, const Client& client, const Send& send);

  Prompts prompts_;
  std::mutex mutex_;
  // From `initialize`.
  Client client_;
  // By the JSON text of their ids.
  std::map<std::string, std::stop_source> in_flight_;
};

}  // namespace deskgate::mcp
