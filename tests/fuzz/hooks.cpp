// What an agent's client hands to `deskgate hook`.
#include "api/hooks.h"

#include "cli/clients/hook_event.h"
#include "fuzz/target.h"

namespace deskgate::fuzz {
namespace {

void read_hooks(std::string_view input) {
  static const auto kClients = cli::clients::known_clients([](const char* /*name*/) { return "/nowhere"; });
  for (const cli::clients::Known& client : kClients) {
    if (!client.hook) continue;
    cli::clients::HookEvent event(client);
    const bool read = accepts([&] { event.read(input); });
    require(to_text(event.refusal("No")).find(R"("deny")") != std::string::npos, "any event can be denied");
    if (!read) continue;
    const auto question = event.question();
    // Only Cursor needs an allow for a call that there is no question about.
    if (!question && client.name != "cursor" && !event.consent().empty()) {
      require(parse_json(input).at("tool_name").as_string().starts_with("mcp__deskgate__"),
              "nothing is allowed unasked but deskgate's own tools");
    }
    if (!question) continue;
    accepts([&] { api::parse<api::AgentCommand>(question->arguments); });
    accepts([&] { api::parse<api::AgentEdit>(question->arguments); });
  }
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_hooks)
