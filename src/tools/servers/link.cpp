#include "tools/servers/link.h"

#include "tools/commands/held_folder.h"
#include "tools/servers/http_transport.h"
#include "tools/servers/stdio_transport.h"

namespace deskgate::tools::servers {

Link::Link(const gate::ServerDefinition& server, const Parts& parts, std::function<void()> changed,
           const std::stop_token& stop)
    : has_keys_(!server.saved_keys.empty()),
      inbox_(std::move(changed)),
      transport_(connect(server, parts, stop)) {}

Link::~Link() {
  inbox_.close({Code::stopped, "It was stopped."});
}

std::unique_ptr<mcp::Transport> Link::connect(const gate::ServerDefinition& server, const Parts& parts,
                                              const std::stop_token& stop) {
  const bool remote = !server.url.empty();
  const Url url = remote ? Url::parse(server.url) : Url();
  mcp::Headers headers;
  std::map<std::string, std::string> environment = server.env;
  for (const std::string& name : server.saved_keys) {
    const gate::SavedKey key = parts.keys.find(name);
    if (remote && key.origin != url.origin) {
      fail(Code::blocked, "The key `{}` goes to {} and nowhere else.", name, key.origin);
    }
    if (!remote && key.env.empty()) {
      fail(Code::blocked, "The key `{}` was saved without --env, so no program gets it.", name);
    }
    const std::string value = parts.keys.value_of(key, stop);
    mask_.add(name, value);
    if (remote) {
      headers.push_back(key.header_with(value));
    } else if (!environment.emplace(key.env, value).second) {
      fail(Code::invalid_params, "The key `{}` would go in {}, which is already set.", name, key.env);
    }
  }
  if (remote) return over_http(parts.web, url, std::move(headers), inbox_);

  const commands::HeldFolder folder(server.cwd, parts.home);
  const std::string command = "exec -- " + server.command_line();
  return over_stdio(parts.shell,
                    {.command = command,
                     .folder = folder.descriptor(),
                     .environment = std::move(environment),
                     .clean = true},
                    log_of(server, parts), mask_, inbox_);
}

void Link::mask(json::value& value) const {
  if (!has_keys_) return;
  if (const json::string* text = value.if_string()) {
    value = mask_.apply(std::string(*text));
  } else if (json::array* items = value.if_array()) {
    for (json::value& item : *items) mask(item);
  } else if (json::object* members = value.if_object()) {
    json::object masked;
    for (auto& member : *members) mask(masked[mask_.apply(member.key())] = std::move(member.value()));
    *members = std::move(masked);
  }
}

std::filesystem::path log_of(const gate::ServerDefinition& server, const Parts& parts) {
  return parts.logs / (server.name + ".log");
}

}  // namespace deskgate::tools::servers
