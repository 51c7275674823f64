#include "http/client.h"

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <fstream>

#include "fakes/say_and_snap.h"
#include "http/seats.h"
#include "http/server.h"

namespace deskgate::http {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;
using Variables = std::map<std::string, std::string>;

Environment environment_of(Variables variables) {
  return [variables = std::move(variables)](const char* name) {
    return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
  };
}

void save(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  std::ofstream(path) << text;
}

// Nothing here connects: `locate` only says where it would.
class Locating : public testing::Test {
 protected:
  Locating() {
    daemon.prepare();
    save(daemon.token(), "local\n");
  }

  // "URL TOKEN", or the failure.
  std::string found(Variables variables) const {
    variables.emplace("HOME", root / "home");
    std::string text;
    const std::string failure = fakes::failure_of([&] {
      const Endpoint endpoint = locate(environment_of(variables), root);
      text = endpoint.url() + ' ' + endpoint.token;
    });
    return text.empty() ? failure : text;
  }

  const fakes::Folder folder;
  const fs::path root = folder.path;
  const Paths daemon = Paths::of(environment_of(
      {{"HOME", root / "home"}, {"XDG_RUNTIME_DIR", root / "r"}, {"XDG_STATE_HOME", root / "s"}}));
  const std::string own = "unix:" + daemon.socket().string();
};

TEST_F(Locating, SendsTheLocalTokenOnlyToItsOwnSocket) {
  save(root / "saved", "\xEF\xBB\xBFnamed\r\n");
  const std::vector<std::pair<Variables, std::string>> cases{
      {{}, own + " local"},
      {{{"DESKGATE_URL", own}}, own + " local"},
      {{{"DESKGATE_TOKEN", "named"}}, own + " named"},
      {{{"DESKGATE_TOKEN", ""}}, own + " "},
      {{{"DESKGATE_TOKEN_FILE", root / "saved"}}, own + " named"},
      {{{"DESKGATE_URL", "unix:/other.sock"}}, "unix:/other.sock "},
      {{{"DESKGATE_URL", "http://localhost:9/mcp"}}, "http://localhost:9 "},
      {{{"DESKGATE_URL", "http://[::1]/"}, {"DESKGATE_TOKEN", "named"}}, "http://[::1]:80 named"},
  };
  for (const auto& [variables, expected] : cases) EXPECT_EQ(found(variables), expected);
}

TEST_F(Locating, NamesTheVariableThatIsOfNoUse) {
  for (const auto& [name, value] :
       std::vector<std::pair<std::string, std::string>>{{"DESKGATE_URL", "https://localhost"},
                                                        {"DESKGATE_URL", "http://localhost:70000"},
                                                        {"DESKGATE_TOKEN", "a\r\nHost: b"},
                                                        {"DESKGATE_TOKEN_FILE", root / "absent"},
                                                        {"DESKGATE_TOKEN_FILE", root}}) {
    EXPECT_THAT(found({{name, value}}), StartsWith("invalid_params: " + name));
  }
}

TEST_F(Locating, LooksOutOfAContainer) {
  save(root / ".dockerenv", "");
  EXPECT_EQ(found({}), own + " local");
  EXPECT_EQ(found({{"DESKGATE_TOKEN", "named"}}), "http://host.docker.internal:7710 named");
  fs::create_directories(root / "run/deskgate");
  EXPECT_EQ(found({}), "unix:" + (root / "run/deskgate/api.sock").string() + ' ');
  save(daemon.socket(), "");
  EXPECT_EQ(found({{"DESKGATE_TOKEN", "named"}}), own + " named");
}

class Calling : public Locating {
 protected:
  Calling() { fakes::add_say_and_snap(world.toolbox); }

  Client client(Duration patience = 30s) const {
    return Client({daemon.socket(), std::string(fakes::World::kLocalToken)}, patience);
  }

  // In the daemon's place, something that reads one request and then sends this.
  std::jthread impostor(std::string reply) const {
    fs::remove(daemon.socket());
    return std::jthread([listener = Socket::listen(daemon.socket()), reply = std::move(reply)] {
      listener.wait(30s);
      Wire wire{Socket(Descriptor(::accept(listener.fd(), nullptr, nullptr)))};
      wire.read_request(
          30s, [](const Request& /*head*/) { return std::nullopt; }, [](const Response& /*refusal*/) {});
      wire.socket().write(reply, "", 30s);
    });
  }

  fakes::World world;
  const Services services{world.clock,    world.gate,         world.toolbox,
                          world.sessions, world.state.tokens, world.controls};
};

TEST_F(Calling, ReachesTheDaemonByEachDoor) {
  const Server server(services, daemon, "127.0.0.1:0");
  const std::string token = world.controls.issue_token("agent");
  for (const std::string& url : {own, "unix:" + daemon.container_socket().string(), server.url()}) {
    const Client named(locate(
        environment_of({{"HOME", root / "home"}, {"DESKGATE_URL", url}, {"DESKGATE_TOKEN", token}}), root));
    EXPECT_EQ(named.endpoint().url(), url);
    EXPECT_EQ(named.status().at("caller"), "agent");
    EXPECT_EQ(named.post("/v1/tools/say", R"({"text":"hi"})").at_pointer("/content/0/text"), "hi");
    EXPECT_THAT(fakes::failure_of([&] { named.post("/v1/tools/snap", ""); }), StartsWith("denied: "));

    Wire stream = named.open_stream();
    stream.socket().write(R"({"jsonrpc":"2.0","id":1,"method":"ping"})", "\n", 30s);
    EXPECT_THAT(stream.read_bytes(), StartsWith(R"({"jsonrpc":"2.0","id":1,"result")"));
  }
}

TEST_F(Calling, WaitsForAsLongAsTheDaemonIsAlive) {
  const Server server(services, daemon, "");
  world.user.follows([](const gate::Card& /*card*/) {
    std::this_thread::sleep_for(1500ms);
    return gate::Answer::allow_once;
  });
  int told = 0;
  EXPECT_EQ(client(1s).post("/v1/tools/snap", "", [&] { ++told; }).at("isError"), false);
  EXPECT_EQ(told, 1);
}

TEST_F(Calling, SaysWhetherAnythingMayHaveHappened) {
  const auto failure = [&](Duration patience = 30s) {
    return fakes::failure_of([&] { client(patience).post("/v1/tools/say", ""); });
  };
  EXPECT_THAT(failure(), HasSubstr("`deskgate serve`. Nothing was done."));
  EXPECT_FALSE(client().is_alive());

  for (const auto& [reply, expected] :
       {std::pair{"", "may or may not have happened"},
        {"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{", "may or may not have happened"},
        {"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nhi", "is not deskgate's"}}) {
    const std::jthread other = impostor(reply);
    EXPECT_THAT(failure(), HasSubstr(expected));
  }

  fs::remove(daemon.socket());
  const Socket frozen = Socket::listen(daemon.socket());
  EXPECT_THAT(failure(10ms), testing::MatchesRegex("timeout: .*may or may not.*"));
  EXPECT_THAT(fakes::failure_of([&] { client(10ms).open_stream(); }),
              testing::MatchesRegex("timeout: .*Nothing was done."));
}

TEST_F(Calling, RefusesBadHttpAndSaysWhy) {
  const Server server(services, daemon, "");
  const std::string post = "POST /v1/tools/say HTTP/1.1\r\nAuthorization: Bearer local-token\r\n";
  for (const auto& [request, status] : std::vector<std::pair<std::string, unsigned>>{
           {post + "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", 200},
           {post + "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n", 100},
           {post + "Authorization: Bearer local-token\r\nContent-Length: 2\r\n\r\n", 401},
           {post + "Content-Length: 16777217\r\n\r\n", 413},
           {post + "Transfer-Encoding: chunked\r\n\r\n1000001\r\n", 413},
           {post + "Transfer-Encoding: chunked\r\n\r\n1;" + std::string(20'000, 'x'), 431},
           {post + "X: " + std::string(20'000, 'x'), 431},
           {post + "Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n", 400},
           {"\x16\x03 hello\r\n\r\n", 400}}) {
    Wire wire(Socket::connect(daemon.socket()));
    wire.socket().write(request, "", 30s);
    EXPECT_EQ(wire.read_response().value().status, status) << request.substr(0, 120);
  }
}

TEST_F(Calling, TakesWhatIsSentRightBehindAnUpgradeOrARequest) {
  const Server server(services, daemon, "");
  Wire wire(Socket::connect(daemon.socket()));
  const std::string_view all =
      "GET /v1/status HTTP/1.1\r\n\r\nGET /mcp HTTP/1.1\r\nUpgrade: deskgate-mcp\r\n\r\n"
      R"({"jsonrpc":"2.0","id":1,"method":"ping"})"
      "\n";
  ASSERT_EQ(wire.socket().write_some(all), all.size());
  EXPECT_EQ(wire.read_response().value().status, 200);
  EXPECT_EQ(wire.read_response().value().status, 101);
  EXPECT_THAT(wire.read_bytes(), HasSubstr("result"));
}

TEST_F(Calling, StreamsProgressAndCancelsWhenTheClientHangsUp) {
  const Server server(services, daemon, "");
  const std::string body =
      R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"snap","_meta":{"progressToken":1}}})";
  Wire wire(Socket::connect(daemon.socket()));
  wire.write(Request{"POST", "/mcp", {}, body});
  EXPECT_THAT(wire.read_response().value().body, testing::MatchesRegex(".*progress.*denied.*"));

  world.user.answers(std::nullopt);
  wire.write(Request{"POST", "/mcp", {}, body});
  EXPECT_THAT(world.user.wait_for_card().process, StartsWith(fmt::format("http_test (pid {})", ::getpid())));
  wire.socket().hang_up();
  EXPECT_TRUE(fakes::eventually([&] { return !world.user.card(); }));
}

TEST_F(Calling, IdleConnectionsGiveWayAndBusyOnesDoNot) {
  const Server server(services, daemon, "");
  std::deque<Wire> crowd;
  for (std::size_t count = 0; count < Server::kMostConnections; ++count)
    crowd.emplace_back(Socket::connect(daemon.socket()));
  EXPECT_EQ(client().status().at("caller"), "local");
  EXPECT_EQ(crowd.front().read_bytes(), "");

  const auto others = crowd.begin() + Seats::kMostPerCaller;
  std::generate(crowd.begin(), others, [&] { return client().open_stream(); });
  EXPECT_THAT(fakes::failure_of([&] { client().status(); }), StartsWith("busy: This caller"));
  const Client other({daemon.socket(), world.controls.issue_token("other")});
  std::generate(others, crowd.end(), [&] { return other.open_stream(); });
  EXPECT_THAT(fakes::failure_of([&] { other.status(); }), StartsWith("busy: Too many"));
}

TEST_F(Calling, DoesWithoutAPortThatIsTakenButNotWithoutItsSockets) {
  const Socket taken = Socket::listen(Authority{"127.0.0.1", "0"});
  EXPECT_EQ(Server(services, daemon, fmt::format("localhost:{}", taken.port())).url(), "");
  const Paths deep{.runtime = root / std::string(100, 'x')};
  EXPECT_THAT(fakes::failure_of([&] { Server(services, deep, ""); }), HasSubstr("name too long"));
}

TEST_F(Calling, SaysSoWhenNothingListensOnThePort) {
  const Socket bound = Socket::listen(Authority{"127.0.0.1", "0"});
  const Client remote({Authority{"127.0.0.1", std::to_string(bound.port())}});
  bound.hang_up();
  EXPECT_THAT(fakes::failure_of([&] { remote.status(); }), HasSubstr("Connection refused"));
}

TEST_F(Calling, ListensOnLoopbackOnly) {
  for (const char* listen : {"0.0.0.0:0", "[::]:0", "localhost"}) {
    EXPECT_THAT(fakes::failure_of([&] { Server(services, daemon, listen); }),
                HasSubstr("must be a loopback address"));
  }
}

}  // namespace
}  // namespace deskgate::http
