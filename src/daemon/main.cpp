// deskgated, which `deskgate serve` becomes: the one place that wires everything.
#include <cstdio>
#include <span>

#include "base/text.h"
#include "base/version.h"
#include "daemon/process.h"
#include "daemon/tools.h"
#include "http/server.h"
#include "terminal/cards.h"
#include "ui/ui.h"

namespace deskgate::daemon {
namespace {

struct Options {
  bool terminal = false;
  bool trust_synthetic_input = false;
};

Options read_options(std::span<char*> arguments) {
  Options options;
  for (const std::string_view argument : arguments) {
    if (argument == "--terminal") {
      options.terminal = true;
    } else if (argument == "--trust-synthetic-input") {
      options.trust_synthetic_input = true;
    } else {
      fail(Code::invalid_params, "There is no option {}. See `deskgate serve --help`.", visible(argument));
    }
  }
  return options;
}

void say(std::string_view text) {
  std::fputs(fmt::format("deskgate: {}\n", text).c_str(), stderr);
}

void ask_about_config(Core& core, const std::stop_token& stop) {
  if (!core.accepted.needs_consent()) return;
  const gate::Caller file{gate::Caller::kLocal, "deskgate's config file"};
  const api::Reply reply = core.accepted.seek_consent(
      core.gate, {.tool = "accept config",
                  .session = std::make_shared<gate::Session>(file, core.clock.now()),
                  .cancel = stop});
  if (const auto* failure = std::get_if<Failure>(&reply)) {
    say(fmt::format(
        "What loosens in {} was not accepted ({}), so it is not in force. The next start asks again.",
        core.paths.config_file().string(), name_of(failure->code())));
  }
}

void serve(const Options& options) {
  protect_memory();
  const Shutdown shutdown;
  Core core(Paths::of());
  Tools tools{core};

  ui::Ui ui({.clock = core.clock,
             .approvals = core.approvals,
             .controls = core.controls,
             .files = tools.files.keeper(),
             .file_tools = tools.file_tools.desk(),
             .health = tools.system.health(),
             .recorder = tools.system.recorder(),
             .storage = tools.system.storage(),
             .bin = tools.system.bin()},
            {.show_cards = !options.terminal, .trust_synthetic_input = options.trust_synthetic_input});
  std::optional<terminal::Cards> cards;
  if (options.terminal) cards.emplace(core.approvals, core.clock);
  const auto open_file_tools = [&](const std::vector<std::string>& files) {
    tools.file_tools.select_from_file_manager(files);
    ui.open_panel("File tools");
  };
  const auto put_back = [&](std::int64_t id) { return tools.system.bin().put_back(id, "local"); };
  const http::Server server({core.clock, core.gate, core.toolbox, core.sessions, core.state.tokens,
                             core.controls, [&] { ui.open_panel(); }, open_file_tools, put_back},
                            core.paths, core.config.listen);

  say(fmt::format("Version {} is serving on {}{}{}", version(), core.paths.socket().string(),
                  server.url().empty() ? "" : " and ", server.url()));
  if (server.url().empty() && !core.config.listen.empty()) {
    say(fmt::format("{} is taken, so only the sockets are served.", core.config.listen));
  }
  if (!ui.has_display() && !options.terminal) {
    say("There is no display, so whatever needs a card is refused. `deskgate serve --terminal` asks here.");
  }
  const std::jthread config_card([&](const std::stop_token& stop) { ask_about_config(core, stop); });
  ui.run(shutdown.requested());
}

}  // namespace
}  // namespace deskgate::daemon

int main(int count, char** arguments) {
  using namespace deskgate::daemon;
  try {
    serve(read_options(std::span(arguments, count).subspan(1)));
    return 0;
  } catch (const std::exception& error) {
    say(error.what());
    return 1;
  }
}
