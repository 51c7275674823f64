// The client's side of MCP, in both eras and for every transport.
#pragma once

#include <memory>
#include <thread>

#include "mcp/headers.h"
#include "mcp/inbox.h"

namespace deskgate::mcp {

// The way to a server. What comes back goes to an Inbox. No message is ever sent twice.
class Transport {
 public:
  struct Envelope {
    // Empty to open the stream on which a legacy HTTP server announces changes.
    std::string text;
    Headers headers;
  };

  virtual ~Transport() = default;
  // Whether each request has a connection of its own, as over HTTP.
  virtual bool is_per_request() const = 0;
  // Does not wait for the server. The thread, if there is one, holds the request's connection open.
  virtual std::jthread ask(RequestId id, Envelope request) = 0;
  virtual void tell(Envelope notification) = 0;
};

// The server answered, and said no: so there is nothing wrong with the connection.
struct Refusal : Failure {
  using Failure::Failure;
};

// Calls may be made side by side. Whatever fails throws a Failure that speaks of the server as "it".
class Client {
 public:
  // A tool's definition is small, and a model has to read them all.
  static constexpr std::size_t kMostTools = 1000;
  static constexpr std::size_t kMostListBytes = std::size_t{4} << 20U;

  Client(Inbox& inbox, Transport& transport);
  ~Client();

  // Finds out the server's era. `probe` is how long to wait for a modern answer before trying the handshake;
  // zero begins with the handshake.
  void open(Duration probe, Duration patience, const std::stop_token& stop);
  // Whether the server announces changes, but is not being listened to.
  bool needs_listening() const;
  void listen();

  json::array list_tools(Duration patience, const std::stop_token& stop);
  // `tool` is one of the listed definitions. Returns the result as it came.
  json::object call(const json::object& tool, const json::value& arguments, Duration patience,
                    const std::stop_token& stop, const OnProgress& progress);

 private:
  class Pending;

  bool discover(Duration patience, const std::stop_token& stop);
  bool initialize(Duration patience, const std::stop_token& stop);
  void learn_abilities(const json::object& greeting);
  bool is_modern() const;
  Transport::Envelope envelope(std::string_view method, json::object params, const json::value& id) const;

  Inbox& inbox_;
  Transport& transport_;
  std::string version_;
  bool has_tools_ = false;
  bool announces_ = false;
  std::unique_ptr<Pending> listening_;
};

}  // namespace deskgate::mcp
