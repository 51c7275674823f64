// Where deskgate keeps its files, by the XDG base directory specification.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace deskgate {

using Environment = std::function<std::optional<std::string>(const char* name)>;

// This process's own environment.
std::optional<std::string> variable(const char* name);

struct Paths {
  using Path = std::filesystem::path;

  Path home;
  // deskgate's own folder in each base directory.
  Path runtime;
  Path state;
  Path cache;
  Path config;

  // For the daemon.
  static Paths of(const Environment& environment = variable);
  // For a client. MCP clients start their servers without the XDG variables, so with no XDG_RUNTIME_DIR it
  // follows the link that `prepare` left under the home folder.
  static Paths of_client(const Environment& environment = variable);

  // Makes the runtime and state folders, closed to other users, and the links that lead clients to them.
  void prepare() const;

  Path socket() const { return runtime / "api.sock"; }
  Path container_socket() const { return runtime / "container" / "api.sock"; }
  Path token() const { return state / "token"; }
  Path database() const { return state / "state.db"; }
  Path audit_log() const { return state / "audit.jsonl"; }
  Path config_file() const { return config / "config.toml"; }
};

}  // namespace deskgate
