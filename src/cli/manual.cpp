#include "cli/manual.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "api/catalog.h"
#include "base/version.h"
#include "cli/clients/known.h"

namespace deskgate::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kIntroduction = R"(.SH NAME
deskgate \- let AI agents use this desktop, behind a card that only you can answer
.SH SYNOPSIS
.B deskgate
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
deskgate lets AI agents use a Linux desktop over MCP: its apps, processes, files and keys.
An agent may look at the machine.
It touches nothing until you allow it, on a card that the agent cannot answer.
.PP
To begin, run
.BR "deskgate panel" ,
and connect your agent there.
A change that loosens the rules waits for you to accept it.
.SH COMMANDS
)";

constexpr std::string_view kEnding = R"(.SH EXIT STATUS
0 on success, 1 on an error, and 2 on wrong usage.
.SH ENVIRONMENT
.TP
.BR DESKGATE_TOKEN ", " DESKGATE_TOKEN_FILE
The token to send in place of the local one, or a file that holds it.
.TP
.B DESKGATE_URL
Where the daemon is, as in http://127.0.0.1:7710 or unix:/path/to/api.sock.
.SH FILES
.TP
.I $XDG_CONFIG_HOME/deskgate/config.toml
Optional settings.
.TP
.I $XDG_STATE_HOME/deskgate/
Rules, callers, History, the audit log and the local token.
.TP
.I $XDG_RUNTIME_DIR/deskgate/
The daemon's sockets.
.SH SEE ALSO
The manual, in share/doc/deskgate of the installation.)";

std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> kEscapes{
      {'-', "\\-"}, {'\\', "\\e"}, {'`', "\\(ga"}, {'\'', "\\(aq"}};
  std::string escaped;
  for (const char c : text) escaped += kEscapes.contains(c) ? kEscapes.at(c) : std::string_view(&c, 1);
  return escaped;
}

void describe(const Usage& command, const std::string& parents, std::string& page) {
  const std::string name = parents + command.name;
  std::string synopsis = name;
  std::string details;
  for (const Usage::Option& option : command.options) {
    if (option.flags.empty()) synopsis += option.required ? " " + option.value : " [" + option.value + "]";
    details += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n",
                           roff(fmt::format("{}", fmt::join(option.flags, ", "))),
                           option.flags.empty() ? "" : " ", roff(option.value), roff(option.description));
  }
  page += fmt::format(".SS \"{}\"\n{}.\n{}", roff(synopsis), roff(command.description), details);
  for (const Usage& inner : command.commands) describe(inner, name + " ", page);
}

Words values_for(const std::string& value) {
  std::map<std::string, Words> values{{"RULE", {"allow", "ask", "password", "deny"}},
                                      {"SETTING", {"allow", "ask", "password"}},
                                      {"LEVEL", {"standard", "strict"}},
                                      {"STATE", {"on", "off"}}};
  for (const clients::Known& client : clients::known_clients()) values["CLIENT"].push_back(client.name);
  for (const api::Spec& tool : api::catalog()) values["TOOL"].push_back(tool.name);
  return values[value];
}

}  // namespace

std::string man_page(const Usage& program) {
  std::string page =
      fmt::format(".TH DESKGATE 1 \"\" \"deskgate {}\" \"User Commands\"\n{}", version(), kIntroduction);
  for (const Usage& command : program.commands) describe(command, "", page);
  return page.append(kEnding);
}

std::string completions(const Usage& program, std::span<const std::string> words) {
  const Usage* command = &program;
  const Usage::Option* wanting_value = nullptr;
  std::size_t positions = 0;
  // The last word is the one being typed.
  for (const std::string& word : words.first(words.empty() ? 0 : words.size() - 1)) {
    if (word == "--") return "";
    const auto inner = std::ranges::find(command->commands, word, &Usage::name);
    const auto option = std::ranges::find_if(command->options, [&](const Usage::Option& each) {
      return std::ranges::count(each.flags, word) > 0;
    });
    if (wanting_value != nullptr) {
      wanting_value = nullptr;
    } else if (inner != command->commands.end()) {
      command = &*inner;
    } else if (option == command->options.end()) {
      ++positions;
    } else if (!option->value.empty()) {
      wanting_value = &*option;
    }
  }

  const std::string typed = words.empty() ? "" : words.back();
  Words offered;
  if (wanting_value != nullptr) {
    offered = values_for(wanting_value->value);
  } else if (typed.starts_with('-')) {
    offered = {"--help"};
    for (const Usage::Option& option : command->options) {
      if (!option.flags.empty()) offered.push_back(option.flags.back());
    }
  } else {
    for (const Usage::Option& option : command->options) {
      if (option.flags.empty() && positions-- == 0) offered = values_for(option.value);
    }
    for (const Usage& inner : command->commands) offered.push_back(inner.name);
  }
  std::erase_if(offered, [&](const std::string& word) { return !word.starts_with(typed); });
  return fmt::format("{}", fmt::join(offered, "\n"));
}

}  // namespace deskgate::cli
