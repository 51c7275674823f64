// A scripted MCP server, which is both the shell that starts it and the web that reaches it.
#pragma once

#include <poll.h>

#include <array>

#include "fakes/world.h"
#include "mcp/events.h"
#include "mcp/lines.h"
#include "mcp/versions.h"
#include "tools/commands/shell.h"
#include "tools/keys/web.h"

namespace deskgate::fakes {

class Peer : public tools::commands::Shell, public tools::keys::Web {
 public:
  // What one request gets. Over HTTP, a request with no answer stays open unless `ends` is set.
  struct Output {
    std::vector<std::string> messages;
    std::string errors;
    std::optional<int> exit_code;
    int status = 200;
    bool ends = false;
  };
  using Script = std::function<Output(const mcp::Message&)>;

  static Output answer(const mcp::Message& request, std::string_view result) {
    return {.messages = {mcp::response(request.id, parse_json(result).as_object())}, .ends = true};
  }
  static Output refuse(const mcp::Message& request, mcp::Fault fault = mcp::Fault::method_not_found) {
    return {.messages = {mcp::response(mcp::Error(fault, "No.", request.id))}, .ends = true};
  }

  explicit Peer(bool modern) {
    const std::string abilities = R"("capabilities": {"tools": {"listChanged": true}}})";
    if (modern) {
      answers("server/discover", R"({"supportedVersions": ["2026-07-28"], )" + abilities);
    } else {
      answers("initialize", R"({"protocolVersion": "2025-06-18", )" + abilities);
    }
    on("subscriptions/listen", [](const auto&) { return Output{{mcp::request(mcp::kSubscribed, {})}}; });
    on("GET", [](const auto&) { return Output(); });
    lists(R"({"name": "echo", "inputSchema": {"type": "object"}})");
    answers("tools/call", R"({"content": [{"type": "text", "text": "done"}]})");
  }

  void on(const std::string& method, Script script) {
    const std::scoped_lock lock(mutex_);
    scripts_[method] = std::move(script);
  }
  void answers(const std::string& method, const std::string& result) {
    on(method, [result](const mcp::Message& request) { return answer(request, result); });
  }
  void lists(const std::string& tools) { answers("tools/list", R"({"tools": [)" + tools + "]}"); }
  // On its standard output, or on the stream that listens.
  void announce(std::string message) {
    const std::scoped_lock lock(mutex_);
    news_.push_back(std::move(message));
  }

  // Each launch, HTTP request and message so far that holds this text.
  std::size_t saw(std::string_view text) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count_if(seen_,
                                 [&](const auto& line) { return line.find(text) != std::string::npos; });
  }

  std::unique_ptr<tools::commands::Process> start(const Launch& launch) override {
    std::string line = "start " + launch.command;
    for (const auto& [name, value] : launch.environment) line += fmt::format(" {}={}", name, value);
    note(line);
    return std::make_unique<Run>(*this, Descriptor(::dup(launch.input->get())));
  }

  Response send(const Request& request, const std::stop_token& stop) override {
    std::string line = request.method;
    for (const auto& [name, value] : request.headers) line += fmt::format(" {}: {};", name, value);
    note(line);
    if (unreachable) fail(Code::failed, "No route.");
    const mcp::Message message = request.body ? read(*request.body) : mcp::Message{.method = request.method};
    const Output output = react(message);
    const bool streams = output.messages.size() != 1 || !output.ends;
    Response response{output.status, {{"Content-Type", streams ? "text/event-stream" : "application/json"}}};
    if (message.method == "initialize") response.headers.emplace_back("Mcp-Session-Id", "s1");
    if (!request.sink) return response;
    for (const std::string& each : output.messages)
      request.sink(response, streams ? mcp::event_of(each) : each);
    const bool listens = message.method == "GET" || message.method == mcp::kListen;
    for (; !output.ends; std::this_thread::sleep_for(1ms)) {
      if (stop.stop_requested()) {
        note("hung up on " + message.method);
        throw Failure(Code::failed, "Aborted.", Effect::unknown);
      }
      for (const std::string& each : listens ? news() : Lines()) request.sink(response, mcp::event_of(each));
    }
    return response;
  }

  std::atomic<bool> unreachable = false;
  // It does not read its input.
  std::atomic<bool> deaf = false;

 private:
  using Lines = std::vector<std::string>;

  struct Run : tools::commands::Process {
    Run(Peer& of, Descriptor from) : peer(of), input(std::move(from)) {}
    std::int64_t pid() const override { return 1; }

    Ending wait(const Sink& sink, const std::stop_token& stop, std::optional<Duration> /*limit*/) override {
      using enum tools::commands::Stream;
      mcp::Lines lines;
      std::array<char, 65536> buffer{};
      while (!stop.stop_requested()) {
        for (const std::string& each : peer.news()) sink(out, each + '\n');
        pollfd ready{.fd = peer.deaf ? -1 : input.get(), .events = POLLIN};
        if (::poll(&ready, 1, 1) <= 0) continue;
        const ssize_t count = ::read(input.get(), buffer.data(), buffer.size());
        if (count <= 0) return {0};
        lines.add({buffer.data(), static_cast<std::size_t>(count)});
        while (const auto line = lines.next()) {
          const Output output = peer.react(peer.read(*line));
          sink(err, output.errors);
          for (const std::string& each : output.messages) sink(out, each + '\n');
          if (output.exit_code) return {output.exit_code};
        }
      }
      return {};
    }

    Peer& peer;
    Descriptor input;
  };

  void note(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    seen_.emplace_back(line.substr(0, 1000));
  }

  mcp::Message read(std::string_view text) {
    note(text);
    return mcp::parse(text);
  }

  Output react(const mcp::Message& message) {
    std::unique_lock lock(mutex_);
    const Script script = scripts_[message.method];
    lock.unlock();
    if (script) return script(message);
    return message.is_request() ? refuse(message) : Output{.status = 202, .ends = true};
  }

  Lines news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
  }

  mutable std::mutex mutex_;
  std::map<std::string, Script> scripts_;
  Lines seen_;
  Lines news_;
};

}  // namespace deskgate::fakes
