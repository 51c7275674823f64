#include "http/routes.h"

#include "base/finally.h"
#include "base/text.h"
#include "base/version.h"
#include "http/admission.h"
#include "http/management.h"
#include "mcp/content.h"
#include "mcp/stream.h"

namespace deskgate::http {

struct Routes::Exchange {
  const Request& request;
  Visit& visit;
  gate::Caller caller;

  void respond(const Response& response) const { visit.channel.respond(response); }

  void refuse_method(std::string_view allowed) const {
    Response response =
        error_response({Code::invalid_params, fmt::format("This route takes {}.", allowed)}, 405);
    response.headers["allow"] = allowed;
    respond(response);
  }
};

std::optional<Response> Routes::screen(const Request& head, Door door) const {
  auto admitted = admit(head, door, services_.tokens);
  auto* refusal = std::get_if<Response>(&admitted);
  return refusal != nullptr ? std::optional(std::move(*refusal)) : std::nullopt;
}

Seats::Seat Routes::seat_for(const Request& head, Door door) {
  const auto admitted = admit(head, door, services_.tokens);
  const auto* caller = std::get_if<gate::Caller>(&admitted);
  return seats_.take(caller != nullptr ? caller->id : gate::Caller::kUnidentified);
}

void Routes::handle(const Request& request, Visit& visit) try {
  // Once more, for the token may have been revoked while the body came in.
  const auto admitted = admit(request, visit.door, services_.tokens);
  if (const auto* refusal = std::get_if<Response>(&admitted)) {
    note_refusal(visit.door, failure_of(*refusal));
    return visit.channel.respond(*refusal);
  }
  route({.request = request, .visit = visit, .caller = std::get<gate::Caller>(admitted)});
} catch (const Failure& failure) {
  visit.channel.respond(error_response(failure));
}

void Routes::note_refusal(Door door, const Failure& why, const std::string& caller) const {
  constexpr std::array kNames{"api.sock", "the container socket", "the loopback port"};
  services_.gate.refusals().note({caller, kNames.at(static_cast<std::size_t>(door)), why});
}

json::value Routes::arguments_of(const Exchange& exchange) const try {
  return trim(exchange.request.body).empty() ? json::object() : parse_json(exchange.request.body);
} catch (const Failure& failure) {
  note_refusal(exchange.visit.door, failure, exchange.caller.name);
  throw;
}

void Routes::leave(Visit& visit) const {
  if (visit.own_session) services_.sessions.close(std::exchange(visit.own_session, nullptr));
}

void Routes::route(const Exchange& exchange) {
  constexpr std::string_view kTool = "/v1/tools/";
  constexpr std::string_view kManage = "/v1/manage/";
  const std::string_view path = exchange.request.path();
  if (path == "/mcp") return route_mcp(exchange);

  const bool takes_arguments = path.starts_with(kTool) || path.starts_with(kManage);
  if (!takes_arguments && path != "/v1/status" && path != "/v1/tools") {
    fail(Code::not_found, "There is no such route. Try /v1/status, /v1/tools, /v1/tools/NAME or /mcp.");
  }
  const std::string_view method = takes_arguments ? "POST" : "GET";
  if (exchange.request.method != method) return exchange.refuse_method(method);

  if (path == "/v1/status") return exchange.respond(status(exchange.caller));
  if (path == "/v1/tools")
    return exchange.respond(json_response(to_text(mcp::tool_list(services_.toolbox.settled_specs()))));
  if (path.starts_with(kTool)) return exchange.respond(call_tool(exchange, path.substr(kTool.size())));

  if (exchange.visit.door != Door::own || exchange.caller.id != gate::Caller::kLocal) {
    const Failure why(Code::unauthorized, "Only the local token, on api.sock, can manage the daemon.");
    note_refusal(exchange.visit.door, why, exchange.caller.name);
    return exchange.respond(error_response(why, 403));
  }
  exchange.respond(json_response(
      to_text(manage(services_, path.substr(kManage.size()), arguments_of(exchange), exchange.visit))));
}

void Routes::route_mcp(const Exchange& exchange) {
  const Request& request = exchange.request;
  if (request.method == "POST") {
    return mcp_.post(request, exchange.visit, exchange.caller.id, service(exchange, session_of(exchange)));
  }
  if (request.method == "DELETE") return exchange.respond(mcp_.remove(request, exchange.caller.id));
  if (request.method == "GET" && request.headers.get("upgrade") == kStreamProtocol) return upgrade(exchange);
  if (request.method == "GET" && request.headers.contains(kSessionHeader)) {
    return mcp_.get(request, exchange.visit, exchange.caller.id, services_.toolbox.list_changes());
  }
  exchange.refuse_method("POST, DELETE");
}

Response Routes::status(const gate::Caller& caller) const {
  const gate::Settings settings = services_.controls.settings();
  return json_response(to_text({{"version", version()},
                                {"caller", caller.name},
                                {"url", url_},
                                {"level", name_of(settings.level)},
                                {"paused", settings.paused},
                                {"enabled", settings.enabled}}));
}

Response Routes::call_tool(const Exchange& exchange, std::string_view tool) const {
  json::value arguments = arguments_of(exchange);
  api::Reply reply =
      service(exchange, session_of(exchange))
          .call(
              {.tool = std::string(tool), .arguments = std::move(arguments), .cancel = exchange.visit.gone});
  if (const auto* failure = std::get_if<Failure>(&reply)) return error_response(*failure);
  return json_response(to_text(mcp::tool_result(std::move(reply))));
}

void Routes::upgrade(const Exchange& exchange) const {
  const std::shared_ptr<gate::Session> session = services_.sessions.open(exchange.caller);
  const Finally close([&] { services_.sessions.close(session); });
  session->set_peer({.process = exchange.visit.process});
  exchange.respond(
      {.status = 101, .headers = {{"connection", "upgrade"}, {"upgrade", std::string(kStreamProtocol)}}});
  Channel& channel = exchange.visit.channel;
  mcp::serve(
      service(exchange, session), [&] { return channel.read_bytes(); },
      [&](std::string_view line) { channel.write_line(line); }, exchange.visit.gone);
}

std::shared_ptr<gate::Session> Routes::session_of(const Exchange& exchange) const {
  if (exchange.caller.identified()) return services_.sessions.of_token(exchange.caller);
  std::shared_ptr<gate::Session>& own = exchange.visit.own_session;
  if (!own) own = services_.sessions.open(exchange.caller);
  return own;
}

mcp::Service Routes::service(const Exchange& exchange, const std::shared_ptr<gate::Session>& session) const {
  return {.list = [this] { return services_.toolbox.settled_specs(); },
          .call =
              [this, session, &visit = exchange.visit](gate::Call call) {
                call.session = session;
                call.process = visit.process;
                const Pacer::Turn turn(pacer_, session->caller().id);
                return services_.gate.call(call);
              },
          .clock = &services_.clock,
          .deferrals = &session->keep<mcp::Deferrals>(),
          .changes = &services_.toolbox.list_changes(),
          .refused =
              [this, &exchange](const mcp::Error& error) {
                note_refusal(exchange.visit.door, {Code::invalid_params, error.what()}, exchange.caller.name);
              }};
}

}  // namespace deskgate::http
