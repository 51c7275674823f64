// deskgated, which `deskgate serve` becomes: the one place that wires everything.
#include <cstdio>
#include <span>

#include "base/text.h"
#include "base/version.h"
#include "cli/install/installation.h"
#include "cli/install/programs.h"
#include "daemon/assistant.h"
#include "daemon/display_loss.h"
#include "daemon/process.h"
#include "http/server.h"
#include "terminal/cards.h"
#include "ui/ui.h"

namespace deskgate::daemon {
namespace {

struct Options {
  bool terminal = false;
  bool trust_synthetic_input = false;
  // Only shows that its libraries load and the config file is right.
  bool check = false;
};

Options read_options(std::span<char*> arguments) {
  Options options;
  for (const std::string_view argument : arguments) {
    if (argument == "--terminal") {
      options.terminal = true;
    } else if (argument == "--trust-synthetic-input") {
      options.trust_synthetic_input = true;
    } else if (argument == "--check") {
      options.check = true;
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

// Returns whether to start again.
bool serve(const Options& options) {
  const std::unique_ptr<Envoy> envoy = envoy_to_wayland();
  protect_memory();
  const Shutdown shutdown;
  Core core(Paths::of());
  Tools tools{core, envoy.get()};
  Ending ending(core);
  Assistant assistant(core, tools, ending);

  ui::Ui ui({.clock = core.clock,
             .approvals = core.approvals,
             .controls = core.controls,
             .files = tools.files.keeper(),
             .file_tools = tools.file_tools.desk(),
             .health = tools.system.health(),
             .recorder = tools.system.recorder(),
             .storage = tools.system.storage(),
             .bin = tools.system.bin(),
             .setup = assistant},
            {.show_cards = !options.terminal,
             .trust_synthetic_input = options.trust_synthetic_input,
             .wayland = tools.apps.display().wayland()});
  std::optional<terminal::Cards> cards;
  if (options.terminal) cards.emplace(core.approvals, core.clock);
  assistant.shows_cards = ui.has_display() || options.terminal;
  const auto open_file_tools = [&](const std::vector<std::string>& files) {
    tools.file_tools.select_from_file_manager(files);
    ui.open_panel("File tools");
  };
  const auto put_back = [&](std::int64_t id) { return tools.system.bin().put_back(id, "local"); };
  const http::Server server({core.clock, core.gate, core.toolbox, core.sessions, core.state.tokens,
                             core.controls, [&] { ui.open_panel(); }, open_file_tools, put_back,
                             [&] { return setup::to_json(assistant.examine()); }, [&] { ending.restart(); },
                             [&] { ending.quit(); }},
                            core.paths, core.config.listen);

  say(fmt::format("Version {} is serving on {}{}{}", version(), core.paths.socket().string(),
                  server.url().empty() ? "" : " and ", server.url()));
  assistant.port_is_taken = server.url().empty() && !core.config.listen.empty();
  if (assistant.port_is_taken) {
    say(fmt::format("{} is taken, so only the sockets are served.", core.config.listen));
  }
  if (!assistant.shows_cards) {
    say("There is no display, so whatever needs a card is refused. `deskgate serve --terminal` asks here.");
  }
  const std::jthread config_card([&](const std::stop_token& stop) { ask_about_config(core, stop); });
  const DisplayLoss display_loss(core.sessions);
  ui.run(shutdown.requested());
  return ending.is_restart();
}

void run(std::span<char*> arguments) {
  using namespace cli;
  const Options options = read_options(arguments.subspan(1));
  if (options.check) {
    read_config(Paths::of().config_file());
    return;
  }
  // The Setup page asks this daemon for tokens, as the local caller.
  for (const char* name : {"DESKGATE_URL", "DESKGATE_TOKEN", "DESKGATE_TOKEN_FILE"}) ::unsetenv(name);
  // Before Qt adds to it.
  const sandbox::Words environment = install::own_environment();
  if (!serve(options)) return;
  std::string program = install::Installation::own().newest("deskgated");
  arguments[0] = program.data();
  sandbox::must(::execve(program.c_str(), arguments.data(), sandbox::pointers_to(environment).data()),
                "start " + program);
}

}  // namespace
}  // namespace deskgate::daemon

int main(int count, char** arguments) {
  using namespace deskgate::daemon;
  try {
    run(std::span(arguments, count));
    return 0;
  } catch (const std::exception& error) {
    say(error.what());
    return 1;
  }
}
