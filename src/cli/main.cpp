// The `deskgate` command: its options, and nothing else.
#include <CLI/CLI.hpp>

#include "base/version.h"
#include "cli/audit.h"
#include "cli/calls.h"
#include "cli/clients/known.h"
#include "cli/connect.h"
#include "cli/file_tools.h"
#include "cli/hook.h"
#include "cli/launch.h"
#include "cli/manage.h"
#include "cli/manual.h"
#include "cli/output.h"
#include "cli/relay.h"
#include "cli/run.h"
#include "cli/sandbox/inside.h"
#include "cli/upkeep.h"

namespace deskgate::cli {
namespace {

constexpr int kUsageError = 2;

Usage usage_of(const CLI::App& command) {
  Usage usage{command.get_name(), command.get_description()};
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    Usage::Option& added = usage.options.emplace_back(
        Usage::Option{.description = option->get_description(), .required = option->get_required()});
    for (const std::string& name : option->get_snames()) added.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) added.flags.push_back("--" + name);
    const std::string type = option->get_type_name();
    added.value = added.flags.empty() ? option->get_name(true) : type.substr(0, type.find(':'));
  }
  for (const CLI::App* inner : command.get_subcommands({})) {
    Usage described = usage_of(*inner);
    // One with no name is a group of options, and one with no group is hidden.
    if (inner->get_name().empty()) {
      std::ranges::move(described.options, std::back_inserter(usage.options));
    } else if (!inner->get_group().empty()) {
      usage.commands.push_back(std::move(described));
    }
  }
  return usage;
}

// Only one command runs, so they share the places for their options.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "deskgate " + std::string(version()), "Print the version and exit");
    app_.require_subcommand(0, 1);
    app_.footer(
        "To begin, run `deskgate panel`, and connect your agent there or with `deskgate connect CLIENT`.\n"
        "`deskgate COMMAND --help` says more. A change that loosens the rules waits for you to accept it.\n"
        "DESKGATE_URL, DESKGATE_TOKEN and DESKGATE_TOKEN_FILE choose another daemon or caller.");
    add_serve();
    add_calls();
    add_clients();
    add_run();
    add_oversight();
    add_records();
    add_token();
    add_rules();
    add_keys();
    add_servers();
    add_file_tools();
    add_upkeep();
    add_manual();
  }

  int run(int count, char** words) {
    // A command to run is kept from the parser, which would split a word like [a,b].
    char** const end = words + count;
    const std::string_view first = count > 1 ? words[1] : "";
    if (first == "run" || first == kEnterCommand || first == "complete") {
      char** const dashes = std::find(words, end, std::string_view("--"));
      (first == "complete" ? typed_ : sandbox_.command).assign(std::min(dashes + 1, end), end);
      count = static_cast<int>(dashes - words);
    }
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kUsageError;
    }
    if (!app_.get_subcommands().empty()) return 0;
    std::cerr << app_.help();
    return kUsageError;
  }

 private:
  void add_serve() {
    CLI::App* serve = command(&app_, "serve", "Run the daemon, in the foreground");
    const auto pass_on = [&](const std::string& flag, const std::string& description) {
      serve->add_flag_callback(
          flag, [this, flag] { daemon_flags_.push_back(flag); }, description);
    };
    pass_on("--terminal", "Show cards on this terminal: for SSH, and machines with no display");
    pass_on("--trust-synthetic-input", "Count clicks that a program made: for VNC and on-screen keyboards");
    serve->callback([this] { become_daemon(daemon_flags_); });
  }

  void add_calls() {
    command(&app_, "mcp", "Serve MCP on standard input and output: give this to your agent")
        ->callback(relay_mcp);

    CLI::App* calling = command(&app_, "call", "Call one tool and print its text");
    calling->add_option("TOOL", call_.tool, "The tool's name")->required();
    calling->add_option("JSON", call_.arguments,
                        "Its arguments, as an object; - reads them from standard input");
    calling->add_option("--image", call_.image, "Save the result's image")->type_name("FILE");
    calling->add_flag("--json", call_.as_json, "Print the whole result");
    calling->footer(R"(Example: deskgate call get_state '{"app": "Mousepad"}')");
    calling->callback([this] { call(call_); });

    with_json(command(&app_, "status", "Say whether the daemon is reachable (exit 0) or not (exit 1)"))
        ->callback([this] { status(as_json_); });
  }

  void add_clients() {
    CLI::App* pair =
        command(&app_, "connect", "Give an agent client a token, and add deskgate to its config");
    CLI::App* unpair = command(&app_, "disconnect", "Undo `connect`, and revoke the client's token");
    CLI::App* asking =
        command(&app_, "hook", "Put a client's own tool call on the card; the client runs this");
    for (CLI::App* each : {pair, unpair, asking}) {
      each->add_option("CLIENT", connect_.client,
                       each == asking
                           ? "claude-code, codex, cursor or gemini"
                           : "claude-code, claude-desktop, codex, cursor, gemini, vscode, zed or opencode")
          ->required();
    }
    pair->add_flag("--hook", connect_.hook, "Also put the commands and edits that it asks about on the card");
    pair->add_flag("--hook-all", connect_.hook_all, "Also put all its commands and edits on the card");
    for (CLI::App* each : {pair, unpair}) {
      each->add_flag("--print", connect_.only_print, "Show the change, and make none");
    }
    asking->add_option("--timeout", hook_seconds_, "Deny after this many seconds, if the card lasts longer")
        ->check(CLI::Range(std::int64_t{1}, hook_seconds_));
    pair->callback([this] { connect(connect_); });
    unpair->callback([this] { disconnect(connect_); });
    asking->callback([this] { hook(connect_.client, std::chrono::seconds(hook_seconds_)); });
  }

  void add_run() {
    CLI::App* outside = command(&app_, "run", "Start an agent in a sandbox that holds only its project");
    CLI::App* inside = command(&app_, kEnterCommand, "")->group("");
    const auto repeatable = [](CLI::Option* option, const char* value) {
      return option->allow_extra_args(false)->type_name(value);
    };
    outside->add_option("--name", sandbox_.name, "The caller; the default is sandbox-PROGRAM");
    outside->add_option("--project", sandbox_.project, "Its folder; the default is this one")
        ->type_name("DIR");
    repeatable(outside->add_option("--share", sandbox_.shared, "Another folder that it may change"), "DIR");
    repeatable(outside->add_option("--read", sandbox_.read_only, "A folder or file that it may read"),
               "PATH");
    repeatable(outside->add_option("--env", sandbox_.variables, "A variable to pass on or set"),
               "NAME[=VALUE]");
    for (CLI::App* each : {outside, inside}) {
      repeatable(
          each->add_option("--port", sandbox_.ports, "A port of this machine's loopback that it may reach"),
          "PORT")
          ->check(CLI::Range(1, 65535));
    }
    outside->add_option("COMMAND", sandbox_.command, "What to start, after --");
    outside->footer("Example: deskgate run --read ~/.cargo --port 5432 -- claude");
    const auto with_command = [this] {
      if (sandbox_.command.empty())
        throw CLI::ValidationError("Give the command after --, as in `run -- claude`.");
      return sandbox_;
    };
    outside->callback([=] { run_in_sandbox(with_command()); });
    inside->callback([=] { sandbox::enter(with_command()); });
  }

  void add_oversight() {
    command(&app_, "panel", "Open the panel, and start the daemon if it is not running")->callback([] {
      with_windows([] { change("panel", {}); });
    });
    changing(&app_, "pause", "Refuse every read and action of every agent", "pause");
    changing(&app_, "resume", "Let agents ask again", "resume");
    listing(&app_, "sessions", "List the live sessions",
            {"sessions/list", {"session", "caller", "process", "client", "doing"}, "No agent is connected."});
    argument(changing(&app_, "stop", "End one session; its caller is then asked until you allow it",
                      "sessions/stop"),
             "SESSION", "As `deskgate sessions` lists it")
        ->required();
  }

  void add_records() {
    const auto add_limit = [this](CLI::App* parent) {
      parent->add_option("-n,--limit", limit_, "How many of the newest to show")
          ->check(CLI::Range(1, 999'999))
          ->capture_default_str();
    };
    CLI::App* past = with_json(command(&app_, "history", "List what was changed, the newest first"));
    add_limit(past);
    past->add_option_function<std::int64_t>(
        "--before", [this](std::int64_t id) { arguments_["before"] = id; },
        "Only entries older than this id");
    past->callback([this] { history(arguments_, limit_, as_json_); });

    changing(&app_, "put-back", "Undo a move to the Trash, as far as nothing would be overwritten",
             "put-back")
        ->add_option_function<std::int64_t>(
            "ID", [this](std::int64_t id) { arguments_["id"] = id; }, "As `deskgate history` lists it")
        ->required();

    CLI::App* log = with_json(command(&app_, "audit", "Show the record of every call, allowed or refused"));
    add_limit(log);
    for (const std::string field : {"caller", "session", "tool", "target", "decision", "outcome"}) {
      argument(log, "--" + field, "Only records with this " + field);
    }
    log->add_flag("-f,--follow", follow_, "Keep printing new records; with --json, an object a line");
    log->callback(
        [this] { audit({.filter = arguments_, .limit = limit_, .follow = follow_, .as_json = as_json_}); });
  }

  void add_token() {
    CLI::App* token = with_json(command(&app_, "token", "Print a new token for a named caller, once"));
    CLI::App* one = token->add_option_group("What to do")->require_option(1);
    argument(one, "NAME", "The caller. An earlier token of that name ends, and its rules go with it");
    const CLI::Option* all = one->add_flag("--list")->description("List the named callers");
    const auto naming = [&](const char* flag, const char* description) {
      return one
          ->add_option_function<std::string>(
              flag, [this](const std::string& name) { arguments_["name"] = name; }, description)
          ->type_name("NAME");
    };
    const CLI::Option* revoke = naming("--revoke", "End a token, with its calls and its rules");
    const CLI::Option* trust = naming("--trust", "Let a caller's own prompt replace the card, where it may");
    const CLI::Option* distrust = naming("--distrust", "Ask a caller on the card again");
    token->callback([=, this] {
      if (*all)
        return list({"tokens/list", {"name", "trusted", "stopped"}, "There are no named callers."}, as_json_);
      if (*revoke) return change("tokens/revoke", arguments_);
      if (!*trust && !*distrust) return issue_token(arguments_);
      arguments_["trusted"] = !*distrust;
      change("tokens/trust", arguments_);
    });
  }

  void add_rules() {
    CLI::App* rules = listing(&app_, "rules", "List and change tool rules and remembered answers",
                              {"rules/list",
                               {"subject", "rule", "caller", "name", "publisher"},
                               "There are no rules: the defaults hold."});
    CLI::App* set = changing(rules, "set", "Set a tool's rule", "rules/set");
    argument(set, "TOOL", "The tool's name")->required();
    argument(set, "RULE", "allow, ask, password or deny")->required();
    CLI::App* forget =
        changing(rules, "forget", "Forget a tool's rule, or an Always or Always deny", "rules/forget");
    argument(forget, "SUBJECT", "A tool, or an app's id or name")->required();
    for (CLI::App* each : {set, forget}) argument(each, "--caller", "For this caller only");

    CLI::App* level = command(&app_, "level", "Show or set the security level");
    argument(level, "LEVEL", "standard, or strict: reads ask too, and actions need your password");
    level->callback([this] { arguments_.empty() ? show_level() : change("level", arguments_); });
  }

  void add_keys() {
    const Listing saved{
        "keys/list", {"name", "origin", "setting", "env", "header"}, "There are no saved keys."};
    CLI::App* keys = listing(&app_, "keys", "List and change the keys that agents use but never see", saved);
    listing(keys, "list", "List the keys, without their values", saved);
    CLI::App* add = command(keys, "add", "Save a key; its value comes from a prompt or standard input");
    CLI::App* set = changing(keys, "set", "Say how a key's use is approved", "keys/set");
    CLI::App* remove = changing(keys, "remove", "Remove a key", "keys/remove");
    for (CLI::App* each : {add, set, remove}) argument(each, "NAME", "The key's name")->required();
    argument(set, "SETTING", "allow, ask or password")->required();
    argument(add, "--origin", "The only place that it is sent to, as in https://api.example.com")->required();
    argument(add, "--header", "How it is sent; the default is \"Authorization: Bearer {key}\"");
    argument(add, "--env", "Let commands have it, in this variable");
    add->callback([this] {
      arguments_.emplace("header", "Authorization: Bearer {key}");
      add_key(arguments_);
    });
  }

  void add_servers() {
    CLI::App* servers = listing(&app_, "servers", "List the other MCP servers, and mark their tools",
                                {"servers/list",
                                 {"name", "state", "tools", "address", "problem"},
                                 "There are no servers. Add one to config.toml, as [servers.NAME]."});
    listing(servers, "tools", "List their tools",
            {"servers/tools", {"tool", "kind", "title"}, "No server has a tool."});
    CLI::App* mark =
        changing(servers, "mark", "Say that a tool runs commands: it then asks every time", "servers/mark");
    CLI::App* unmark = changing(servers, "unmark", "Take that mark away", "servers/unmark");
    for (CLI::App* each : {mark, unmark}) argument(each, "TOOL", "As in SERVER__TOOL")->required();
  }

  void add_file_tools() {
    CLI::App* tools =
        command(&app_, "file-tools", "Open the panel's file tools: compress, convert, merge, zip");
    tools->add_option("FILE", files_, "The files to have in hand");
    tools->callback([this] { open_file_tools(files_); });
  }

  void add_upkeep() {
    with_json(
        command(&app_, "doctor", "Say what works here and how to fix the rest; exit 0 if apps can be used"))
        ->callback([this] { doctor(as_json_); });

    CLI::App* login = command(&app_, "autostart", "Show or set whether deskgate starts at login");
    login->add_option("STATE", state_, "on or off")->check(CLI::IsMember({"on", "off"}));
    login->callback([this] { autostart(state_); });

    CLI::App* updating =
        command(&app_, "update", "Install the newest signed release, if a tarball installed this");
    const CLI::Option* only = updating->add_flag("--check")->description("Only say whether there is one");
    updating->callback([only] { update_installation(static_cast<bool>(*only)); });

    changing(&app_, "restart", "Restart the daemon, once no card or call is waiting", "restart");
    command(&app_, "quit", "End the daemon")->callback(quit);
  }

  // For the build and the shells.
  void add_manual() {
    command(&app_, "man-page", "")->group("")->callback([this] { print(man_page(usage_of(app_))); });
    command(&app_, "complete", "")->group("")->callback([this] {
      if (const std::string words = completions(usage_of(app_), typed_); !words.empty()) print(words);
    });
  }

  static CLI::App* command(CLI::App* parent, const char* name, const char* description) {
    return parent->add_subcommand(name, description)->footer("")->group("Commands");
  }

  CLI::App* changing(CLI::App* parent, const char* name, const char* description, std::string_view route) {
    return command(parent, name, description)->callback([this, route] { change(route, arguments_); });
  }

  // It lists unless one of its own commands is given.
  CLI::App* listing(CLI::App* parent, const char* name, const char* description, const Listing& what) {
    CLI::App* lister = with_json(command(parent, name, description));
    return lister->callback([this, lister, what] {
      if (lister->get_subcommands().empty()) list(what, as_json_);
    });
  }

  CLI::App* with_json(CLI::App* parent) {
    parent->add_flag("--json", as_json_, "Print JSON");
    return parent;
  }

  // NAME or --name becomes the argument `name`.
  CLI::Option* argument(CLI::App* parent, const std::string& option, const std::string& description) {
    const std::string name = http::lower_case(option.substr(option.find_first_not_of('-')));
    return parent->add_option_function<std::string>(
        option, [this, name](const std::string& value) { arguments_[name] = value; }, description);
  }

  CLI::App app_{"deskgate lets AI agents use this desktop, behind a card that only you can answer.",
                "deskgate"};
  std::vector<std::string> daemon_flags_;
  std::vector<std::string> files_;
  std::vector<std::string> typed_;
  std::string state_;
  CallOptions call_;
  ConnectOptions connect_;
  sandbox::Options sandbox_;
  std::int64_t hook_seconds_ = clients::kHookDeadline.count();
  json::object arguments_;
  std::size_t limit_ = 100;
  bool as_json_ = false;
  bool follow_ = false;
};

void report(Code code, std::string_view message) {
  remark(std::string(name_of(code)).append(": ").append(message));
}

}  // namespace
}  // namespace deskgate::cli

int main(int count, char** words) {
  try {
    // A client waits for this at each start, and building the parser would take longer than all else here.
    if (count != 2 || words[1] != std::string_view("mcp"))
      return deskgate::cli::CommandLine().run(count, words);
    deskgate::cli::relay_mcp();
    return 0;
  } catch (const deskgate::Failure& failure) {
    deskgate::cli::report(failure.code(), failure.what());
  } catch (const std::exception& error) {
    deskgate::cli::report(deskgate::Code::failed, error.what());
  }
  return 1;
}
