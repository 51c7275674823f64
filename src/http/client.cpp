#include "http/client.h"

#include <boost/json/parse.hpp>

namespace deskgate::http {
namespace {

Request status_request() {
  return {.method = "GET", .target = "/v1/status"};
}

Socket connect(const Endpoint& endpoint, Duration patience) try {
  const auto* path = std::get_if<std::filesystem::path>(&endpoint.address);
  return path != nullptr ? Socket::connect(*path)
                         : Socket::connect(std::get<Authority>(endpoint.address), patience);
} catch (const std::system_error& error) {
  throw Unreachable(
      fmt::format("The deskgate daemon is not running at {} ({}). The user can start it with `deskgate "
                  "serve`. Nothing was done.",
                  endpoint.url(), error.code().message()));
}

json::value body_of(const Response& response) {
  // The daemon wraps results that are themselves as deep as a request may be.
  json::parse_options options;
  options.max_depth = 2 * kMostJsonDepth;
  boost::system::error_code error;
  json::value body = json::parse(response.body, error, {}, options);
  if (error) throw failure_of(response);
  return body;
}

}  // namespace

Failure connection_lost() {
  return {
      Code::failed,
      "The connection to the daemon ended during the call. It may or may not have happened: look before you "
      "repeat it.",
      Effect::unknown};
}

Failure daemon_frozen() {
  return {
      Code::timeout,
      "The daemon has stopped answering, and the user may need to restart it. The call may or may not have "
      "happened: look before you repeat it.",
      Effect::unknown};
}

json::value Client::status() const {
  Wire wire = send(status_request());
  return body_of(receive(wire, 200));
}

json::value Client::post(std::string_view path, std::string body,
                         const std::function<void()>& waiting) const {
  Wire wire = send({.method = "POST",
                    .target = std::string(path),
                    .headers = {{"content-type", "application/json"}},
                    .body = std::move(body)});
  if (waiting && !wire.socket().wait(patience_ / 60)) waiting();
  while (!wire.socket().wait(patience_)) {
    if (!is_alive() && !wire.socket().wait(0s)) throw daemon_frozen();
  }
  return body_of(receive(wire, 200));
}

Wire Client::open_stream() const {
  Wire wire = send({.method = "GET",
                    .target = "/mcp",
                    .headers = {{"connection", "upgrade"}, {"upgrade", std::string(kStreamProtocol)}}});
  receive(wire, 101);
  return wire;
}

bool Client::is_alive() const try {
  return send(status_request()).socket().wait(patience_);
} catch (const Unreachable&) {
  return false;
}

Wire Client::send(Request request) const {
  Wire wire(connect(endpoint_, patience_));
  const bool on_tcp = std::holds_alternative<Authority>(endpoint_.address);
  request.headers["host"] = on_tcp ? endpoint_.url().substr(std::string_view("http://").size()) : "localhost";
  if (!endpoint_.token.empty()) request.headers["authorization"] = "Bearer " + endpoint_.token;
  // If the daemon stops reading, its response says why.
  wire.write(request);
  return wire;
}

Response Client::receive(Wire& wire, unsigned expected) const {
  if (!wire.socket().wait(patience_)) {
    fail(Code::timeout, "The daemon does not answer, and the user may need to restart it. Nothing was done.");
  }
  std::optional<Response> response = wire.read_response();
  if (!response) throw connection_lost();
  if (response->status != expected) throw failure_of(*response);
  return std::move(*response);
}

}  // namespace deskgate::http
