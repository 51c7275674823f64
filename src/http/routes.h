// What each request means. No route answers a card.
#pragma once

#include <optional>

#include "http/mcp_endpoint.h"
#include "http/pacer.h"
#include "http/seats.h"
#include "http/services.h"
#include "http/visit.h"

namespace deskgate::http {

class Routes {
 public:
  // `url` is where the daemon listens on loopback, for the status.
  Routes(const Services& services, std::string url) : services_(services), url_(std::move(url)) {}

  // Refuses a request by its head alone.
  std::optional<Response> screen(const Request& head, Door door) const;
  // For a head that was let in, until its request is over. Null if that caller has too many.
  Seats::Seat seat_for(const Request& head, Door door);
  // Answers through the visit's channel, and blocks for as long as the call takes.
  void handle(const Request& request, Visit& visit);
  // For the audit log: a request was turned away before the gate.
  void note_refusal(Door door, const Failure& why, const std::string& caller = "") const;
  // The connection has ended.
  void leave(Visit& visit) const;

 private:
  struct Exchange;

  void route(const Exchange& exchange);
  void route_mcp(const Exchange& exchange);
  json::value arguments_of(const Exchange& exchange) const;
  Response status(const gate::Caller& caller) const;
  Response call_tool(const Exchange& exchange, std::string_view tool) const;
  void upgrade(const Exchange& exchange) const;
  std::shared_ptr<gate::Session> session_of(const Exchange& exchange) const;
  mcp::Service service(const Exchange& exchange, const std::shared_ptr<gate::Session>& session) const;

  const Services services_;
  const std::string url_;
  McpEndpoint mcp_;
  Seats seats_;
  mutable Pacer pacer_;
};

}  // namespace deskgate::http
