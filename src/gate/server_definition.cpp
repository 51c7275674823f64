#include "gate/server_definition.h"

#include "api/fields.h"
#include "base/text.h"

namespace deskgate::gate {
namespace {

std::string for_shell(std::string_view word) {
  if (word.starts_with("~/")) return word == "~/" ? "~/" : "~/" + for_shell(word.substr(2));
  if (is_word(word, "@%+:,./_-")) return std::string(word);
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return quoted + "'";
}

}  // namespace

ServerDefinition ServerDefinition::parse(std::string_view text) {
  ServerDefinition server{.name = std::string(text.substr(0, text.find(' ')))};
  json::value table = parse_json(text.substr(server.name.size()));
  std::optional<std::int64_t> seconds;
  api::read({{"command", &server.command},
             {"url", &server.url},
             {"cwd", &server.cwd},
             {"env", &server.env},
             {"saved_keys", &server.saved_keys},
             {"timeout_sec", &seconds}},
            table);
  if (seconds) server.timeout = std::chrono::seconds(*seconds);
  table.get_object().erase("timeout_sec");
  server.identity = to_text(table);
  server.shown = server.url + server.command_line();
  return server;
}

std::string ServerDefinition::command_line() const {
  std::string line;
  for (const std::string& word : command) line += (line.empty() ? "" : " ") + for_shell(word);
  return line;
}

}  // namespace deskgate::gate
