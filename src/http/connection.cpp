#include "http/connection.h"

#include "base/finally.h"
#include "http/peer.h"

namespace deskgate::http {
namespace {

Failure too_many() {
  return {Code::busy, fmt::format("This caller already has {} connections in use. Close some, or give each "
                                  "agent a token of its own.",
                                  Seats::kMostPerCaller)};
}

}  // namespace

void Connection::serve(Routes& routes) {
  Visit visit{.channel = *this,
              .door = door_,
              .process = door_ == Door::loopback ? "" : describe_peer(wire_.socket()),
              .gone = gone_.get_token()};
  const Finally leave([&] { routes.leave(visit); });
  Seats::Seat seat;
  const Wire::Screen screen = [&](const Request& head) {
    std::optional<Response> refusal = routes.screen(head, door_);
    if (!refusal) seat = routes.seat_for(head, door_);
    if (!refusal && !seat) refusal = error_response(too_many());
    busy_ = !refusal;
    return refusal;
  };
  const Wire::Refusing refusing = [&](const Response& refusal) {
    routes.note_refusal(door_, failure_of(refusal));
  };
  try {
    for (Duration idle = Wire::kHeadPatience; const auto request = wire_.read_request(idle, screen, refusing);
         idle = kIdleLimit) {
      routes.handle(*request, visit);
      seat.reset();
      busy_ = false;
      if (!wire_.keeps_alive()) break;
    }
  } catch (const std::exception& error) {
    respond(
        error_response({Code::failed, fmt::format("deskgate failed: {}", error.what()), Effect::unknown}));
  }
}

void Connection::close() {
  wire_.socket().hang_up();
  cancel();
}

void Connection::respond(const Response& response) {
  const std::scoped_lock lock(writing_);
  close_unless(wire_.write(response));
}

void Connection::begin_stream(const Response& head) {
  const std::scoped_lock lock(writing_);
  close_unless(wire_.write_head(head));
}

void Connection::stream(std::string_view part) {
  const std::scoped_lock lock(writing_);
  close_unless(wire_.write_chunk(part));
}

std::string_view Connection::read_bytes() {
  return wire_.read_bytes();
}

void Connection::write_line(std::string_view line) {
  const std::scoped_lock lock(writing_);
  close_unless(wire_.socket().write(line, "\n", Wire::kBodyPatience));
}

// Half a message cannot be taken back. The server sees the hang-up, and cancels.
void Connection::close_unless(bool written) {
  if (!written) wire_.socket().hang_up();
}

}  // namespace deskgate::http
