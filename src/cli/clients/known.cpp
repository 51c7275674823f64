#include "cli/clients/known.h"

#include "base/failure.h"
#include "http/address.h"

namespace deskgate::cli::clients {
namespace {

using Path = std::filesystem::path;
using Dialect = HookSupport::Dialect;

constexpr std::int64_t kTimeoutSeconds = kClientTimeout.count();
constexpr std::int64_t kTimeoutMilliseconds = kTimeoutSeconds * 1000;
constexpr std::int64_t kMostZedSeconds = 600;

// These files are often kept in a public repository, so the token itself stays out.
json::object variables_for(const Launch& launch) {
  if (launch.token_file.empty()) return {};
  return {{"DESKGATE_TOKEN_FILE", launch.token_file}};
}

json::object usual_entry(const Launch& launch, const json::object& more = {}) {
  json::object entry{
      {"command", launch.program}, {"args", json::array{"mcp"}}, {"env", variables_for(launch)}};
  entry.insert(more.begin(), more.end());
  return entry;
}

json::object typed_entry(const Launch& launch) {
  return usual_entry(launch, {{"type", "stdio"}});
}

Path folder_from(const Environment& environment, const char* name, const Path& usual) {
  const std::string given = environment(name).value_or("");
  return given.empty() ? usual : std::filesystem::absolute(given);
}

std::vector<Path> under(const Path& folder, std::initializer_list<const char*> names,
                        std::vector<Path> more = {}) {
  for (const char* name : names) more.push_back(folder / name);
  return more;
}

Known claude_code(const Environment& environment, const Path& home) {
  const Path folder = folder_from(environment, "CLAUDE_CONFIG_DIR", home / ".claude");
  const Path file = folder_from(environment, "CLAUDE_CONFIG_DIR", home) / ".claude.json";
  return {.name = "claude-code",
          .title = "Claude Code",
          .file = file,
          .section = "mcpServers",
          .entry =
              [](const Launch& launch) {
                return usual_entry(launch, {{"type", "stdio"}, {"timeout", kTimeoutMilliseconds}});
              },
          .hook = HookSupport{.dialect = Dialect::claude,
                              .file = folder / "settings.json",
                              .asked_event = "PermissionRequest",
                              .every_event = "PreToolUse",
                              .shell_tools = {"Bash", "PowerShell", "Monitor"},
                              .edit_tools = {"Edit", "MultiEdit", "Write", "NotebookEdit"}},
          .belongings = {"claude",
                         under(folder,
                               {".credentials.json", "settings.json", "keybindings.json", "CLAUDE.md",
                                "agents", "commands", "hooks", "output-styles", "plugins", "rules", "skills"},
                               {file}),
                         {"ANTHROPIC_", "CLAUDE_", "DISABLE_"}}};
}

Known codex(const Environment& environment, const Path& home) {
  const Path folder = folder_from(environment, "CODEX_HOME", home / ".codex");
  return {
      .name = "codex",
      .title = "Codex",
      .file = folder / "config.toml",
      .section = "mcp_servers",
      .entry =
          [](const Launch& launch) {
            return usual_entry(launch, {{"tool_timeout_sec", kTimeoutSeconds}});
          },
      .hook = HookSupport{.dialect = Dialect::codex,
                          .file = folder / "hooks.json",
                          .asked_event = "PermissionRequest",
                          .every_event = "PreToolUse",
                          .shell_tools = {"Bash"},
                          .edit_tools = {"apply_patch"},
                          .advice = "Codex skips the hook until you trust it: start Codex and type /hooks."},
      .belongings = {"codex",
                     under(folder, {"auth.json", "config.toml", "hooks.json", "AGENTS.md", "prompts", "rules",
                                    "skills"}),
                     {"OPENAI_", "CODEX_"}}};
}

Known gemini(const Environment& environment, const Path& home) {
  const Path folder = folder_from(environment, "GEMINI_CLI_HOME", home) / ".gemini";
  return {
      .name = "gemini",
      .title = "Gemini CLI",
      .file = folder / "settings.json",
      .section = "mcpServers",
      .entry =
          [](const Launch& launch) {
            return usual_entry(launch, {{"timeout", kTimeoutMilliseconds}});
          },
      .hook = HookSupport{.dialect = Dialect::gemini,
                          .file = folder / "settings.json",
                          .asked_event = "BeforeTool",
                          .every_event = "BeforeTool",
                          .shell_tools = {"run_shell_command"},
                          .edit_tools = {"write_file", "replace"},
                          .advice = "Every command and edit raises a card. Gemini CLI's own prompts stay."},
      .belongings = {
          "gemini",
          under(folder, {"settings.json", "oauth_creds.json", "google_accounts.json", "trustedFolders.json",
                         ".env", "GEMINI.md", "commands", "extensions", "policies", "skills"}),
          {"GEMINI_", "GOOGLE_"}}};
}

Known cursor(const Path& home, const Path& config) {
  return {.name = "cursor",
          .title = "Cursor",
          .file = home / ".cursor/mcp.json",
          .section = "mcpServers",
          .entry = typed_entry,
          .hook = HookSupport{.dialect = Dialect::cursor,
                              .file = home / ".cursor/hooks.json",
                              .asked_event = "preToolUse",
                              .every_event = "preToolUse",
                              .shell_tools = {"Shell"},
                              .edit_tools = {"Write", "StrReplace", "Edit", "Delete"},
                              .advice = "Every command and edit raises a card. Cursor's own prompts stay."},
          .belongings = {"cursor-agent",
                         under(home / ".cursor", {"mcp.json", "hooks.json", "cli-config.json"},
                               {config / "cursor/auth.json"}),
                         {"CURSOR_"}}};
}

// Version 2 reads this form of version 1 as well.
Known opencode(const Environment& environment, const Path& home, const Path& config) {
  const Path commented = config / "opencode/opencode.jsonc";
  const Path data = folder_from(environment, "XDG_DATA_HOME", home / ".local/share");
  std::error_code unreadable;
  return {
      .name = "opencode",
      .title = "opencode",
      .file = std::filesystem::exists(commented, unreadable) ? commented : config / "opencode/opencode.json",
      .section = "mcp",
      .entry = [](const Launch& launch) -> json::object {
        return {{"type", "local"},
                {"command", json::array{launch.program, "mcp"}},
                {"environment", variables_for(launch)},
                {"timeout", kTimeoutMilliseconds}};
      },
      .belongings = {"opencode",
                     {config / "opencode", data / "opencode/auth.json"},
                     {"OPENCODE_", "ANTHROPIC_", "OPENAI_", "GEMINI_", "OPENROUTER_"}}};
}

std::string plain_name(std::string_view name) {
  std::string plain = http::lower_case(name);
  std::erase_if(plain, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return plain;
}

}  // namespace

std::vector<Known> known_clients(const Environment& environment) {
  const Paths paths = Paths::of(environment);
  const Path config = paths.config.parent_path();
  return {claude_code(environment, paths.home),
          {"claude-desktop", "Claude Desktop", config / "Claude/claude_desktop_config.json", "mcpServers",
           [](const Launch& launch) { return usual_entry(launch); }},
          codex(environment, paths.home),
          cursor(paths.home, config),
          gemini(environment, paths.home),
          {"vscode", "VS Code", config / "Code/User/mcp.json", "servers", typed_entry},
          {"zed", "Zed", config / "zed/settings.json", "context_servers",
           [](const Launch& launch) {
             return usual_entry(launch, {{"timeout", kMostZedSeconds}});
           }},
          opencode(environment, paths.home, config)};
}

Known find_client(std::string_view name, const Environment& environment) {
  std::string names;
  for (const Known& client : known_clients(environment)) {
    for (const std::string& spelling : {client.name, client.title, client.belongings.program}) {
      if (!name.empty() && plain_name(spelling) == plain_name(name)) return client;
    }
    names += (names.empty() ? "" : ", ") + client.name;
  }
  fail(Code::not_found, "There is no client `{}`. deskgate knows {}.", name, names);
}

}  // namespace deskgate::cli::clients
