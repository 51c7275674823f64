// The daemon's client. It never sends a request twice.
#pragma once

#include "http/endpoint.h"
#include "http/wire.h"

namespace deskgate::http {

// Nothing listens there, so nothing was sent.
class Unreachable : public Failure {
 public:
  explicit Unreachable(const std::string& message) : Failure(Code::failed, message) {}
};

// The daemon went away, or stopped answering, after it had been sent a call.
Failure connection_lost();
Failure daemon_frozen();

class Client {
 public:
  // A card or a command may take any time, so the client sets no limit on a call. It asks for the status
  // after this much silence, and gives up if that takes as long again.
  static constexpr Duration kPatience = 30s;

  explicit Client(Endpoint endpoint, Duration patience = kPatience)
      : endpoint_(std::move(endpoint)), patience_(patience) {}

  const Endpoint& endpoint() const { return endpoint_; }

  // Each throws the daemon's own failure, or why there is no answer.
  json::value status() const;
  // `waiting` is called once if the answer does not come at once.
  json::value post(std::string_view path, std::string body, const std::function<void()>& waiting = {}) const;
  // A connection that carries MCP messages, one a line, in a session of its own.
  Wire open_stream() const;

  // Whether the daemon answers at all, be it with a refusal.
  bool is_alive() const;

 private:
  Wire send(Request request) const;
  Response receive(Wire& wire, unsigned expected) const;

  Endpoint endpoint_;
  Duration patience_;
};

}  // namespace deskgate::http
