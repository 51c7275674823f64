// What a client sends: HTTP, and MCP over HTTP or as lines, through to a gate whose user says no.
#include <sys/socket.h>

#include "fakes/say_and_snap.h"
#include "fuzz/target.h"
#include "http/connection.h"
#include "mcp/events.h"
#include "mcp/headers.h"
#include "mcp/inbox.h"

namespace deskgate::fuzz {
namespace {

void serve_one_connection(std::string_view input) {
  fakes::World world;
  fakes::add_say_and_snap(world.toolbox);
  http::Routes routes(
      {world.clock, world.gate, world.toolbox, world.sessions, world.state.tokens, world.controls, [] {},
       [](const std::vector<std::string>& /*files*/) {}, [](std::int64_t /*id*/) { return "Put back"; }},
      "");
  std::array<int, 2> ends{};
  require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "there is a socket");
  const http::Socket client{Descriptor(ends[0])};
  http::Connection connection(http::Socket(Descriptor(ends[1])), http::Door::own);
  client.write_some(input);
  ::shutdown(client.fd(), SHUT_WR);

  // As the server does on a hang-up, but late enough for most calls to end by themselves.
  std::string output;
  std::jthread listener([&] {
    std::array<char, 4096> buffer{};
    while (true) {
      if (!client.wait(20ms)) connection.cancel();
      const std::string_view bytes = client.read(buffer, 1min);
      if (bytes.empty()) break;
      output += bytes;
    }
  });
  connection.serve(routes);
  connection.close();
  listener.join();

  require(input.empty() || output.starts_with("HTTP/1.1 "), "a request gets a response");
  require(output.find("deskgate failed") == std::string::npos, "only a Failure is thrown");
  for (const json::object& line : world.log.lines())
    require(line.at("tool") != "snap" || line.at("outcome") != "started", "no action runs unapproved");
}

// The same bytes from another server.
void hear_a_server(std::string_view input) {
  mcp::Inbox inbox([] {});
  inbox.expect();
  inbox.hear(input);
  for (const std::string& event : mcp::Events().add(input)) inbox.hear(event);
  accepts([&] {
    json::value schema = parse_json(input);
    mcp::Headers headers;
    if (mcp::has_valid_mirrors(schema)) mcp::mirror_arguments(schema, schema, headers);
    mcp::drop_mirrors(schema);
  });
}

void read_requests(std::string_view input) {
  serve_one_connection(input);
  hear_a_server(input);
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_requests)
