#include "gate/accepted_config.h"

#include "gate/server_definition.h"

namespace deskgate::gate {
namespace {

void describe_server(const ServerDefinition& server, std::vector<Notice::Detail>& details) {
  const bool remote = !server.url.empty();
  std::string text =
      fmt::format("{} the server {}: {}", remote ? "Connect to" : "Start", server.name, server.shown);
  if (server.cwd != "~") text += fmt::format(", in the folder {}", to_text(json::string(server.cwd)));
  for (const auto& [name, value] : server.env)
    text += fmt::format(", with {}={}", name, to_text(json::string(value)));
  details.push_back({text, remote ? "It gets the arguments of the calls that you allow."
                                  : "It runs as you, and can do whatever you can."});
  for (const std::string& key : server.saved_keys) {
    details.push_back({fmt::format("Give the key {} to {}", key, server.name), "It can keep the key."});
  }
}

Notice what_loosens(const Reach& before, const Reach& after) {
  Notice notice{.title = "Use a looser config file",
                .target = "config.toml",
                .note = "If you did not make this change, decline. What you accepted before then stays."};
  // Each has a warning, so that none folds away.
  const auto list = [&](const auto& items, const auto& except, std::string_view verb, const char* warning) {
    for (const std::string& item : items) {
      if (!except.contains(item)) notice.details.push_back({fmt::format("{} {}", verb, item), warning});
    }
  };
  list(before.deny_apps, after.deny_apps, "No longer deny", "Agents can ask to use this app.");
  list(after.folders, before.folders, "Add the folder", "Callers that have Files can search it.");
  for (const std::string& server : after.servers) {
    if (!before.servers.contains(server)) describe_server(ServerDefinition::parse(server), notice.details);
  }
  return notice;
}

}  // namespace

AcceptedConfig::AcceptedConfig(Reach wanted, ReachRecord& record)
    : wanted_(std::move(wanted)), record_(record), in_force_(record.load()) {
  const Reach accepted = in_force_;
  in_force_.deny_apps.insert(wanted_.deny_apps.begin(), wanted_.deny_apps.end());
  std::erase_if(in_force_.folders, [&](const auto& folder) { return !wanted_.folders.contains(folder); });
  std::erase_if(in_force_.servers, [&](const auto& server) { return !wanted_.servers.contains(server); });
  if (in_force_ != accepted) record_.save(in_force_);
}

Reach AcceptedConfig::in_force() const {
  const std::scoped_lock lock(mutex_);
  return in_force_;
}

api::Reply AcceptedConfig::seek_consent(Gate& gate, const Call& call) {
  return gate.seek_consent(call, what_loosens(in_force(), wanted_),
                           [&] { update([&](Reach& reach) { reach = wanted_; }); });
}

void AcceptedConfig::accept_folders() {
  update([&](Reach& reach) { reach.folders = wanted_.folders; });
}

void AcceptedConfig::update(const std::function<void(Reach&)>& change) {
  std::unique_lock lock(mutex_);
  Reach changed = in_force_;
  change(changed);
  record_.save(changed);
  in_force_ = std::move(changed);
  lock.unlock();
  changes_.notify();
}

}  // namespace deskgate::gate
