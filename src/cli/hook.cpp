#include "cli/hook.h"

#include <csignal>
#include <future>
#include <thread>

#include "cli/calls.h"
#include "cli/clients/hook_event.h"
#include "cli/clients/kept_token.h"
#include "cli/output.h"
#include "http/client.h"

namespace deskgate::cli {
namespace {

// Clients block a call on this exit code, and let it through on any other.
constexpr int kBlocking = 2;
// For the event to arrive, and for a daemon to show that it is alive.
constexpr std::chrono::seconds kHookPatience = 10s;

// What is late is left behind on its thread, and ends with the process.
template <class Work>
auto within(std::chrono::seconds limit, std::string_view what, Work work) {
  std::packaged_task task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  if (result.wait_for(limit) != std::future_status::ready) {
    fail(Code::timeout, "No {} came within {} s.", what, limit.count());
  }
  return result.get();
}

// As the caller that `connect` made, unless the environment names another.
http::Endpoint endpoint_for(const std::string& caller) {
  const clients::KeptToken kept(caller);
  return http::locate([&](const char* name) {
    const bool ours =
        std::string_view(name) == "DESKGATE_TOKEN_FILE" && !variable(name) && exists(kept.file());
    return ours ? std::optional(kept.file().string()) : variable(name);
  });
}

void ask_on_card(const std::string& caller, const clients::HookEvent::Question& question) {
  const http::Client daemon(endpoint_for(caller), kHookPatience);
  const json::value reply = daemon.post("/v1/tools/" + question.tool, to_text(question.arguments));
  if (reply.at("structuredContent").at("allowed") != true) fail(Code::failed, "The daemon gave no allow.");
}

int answer_event(const std::string& client, std::chrono::seconds deadline) {
  std::optional<clients::HookEvent> event;
  try {
    const clients::Known known = clients::find_client(client);
    event.emplace(known);
    event->read(within(std::min(deadline, kHookPatience), "event", read_input));
    if (const auto question = event->question()) {
      within(deadline, "answer", [caller = known.name, question] { ask_on_card(caller, *question); });
    }
    print(to_text(event->consent()));
    return 0;
  } catch (const std::exception& error) {
    const std::string reason = fmt::format("deskgate did not allow this call. {}", error.what());
    remark(reason);
    if (event) std::puts(to_text(event->refusal(reason)).c_str());
    return std::fflush(stdout) == 0 && event && event->is_known() ? 0 : kBlocking;
  }
}

}  // namespace

void hook(const std::string& client, std::chrono::seconds deadline) {
  std::signal(SIGPIPE, SIG_IGN);
  // An orderly exit would wait for a thread that is still reading.
  std::_Exit(answer_event(client, deadline));
}

}  // namespace deskgate::cli
