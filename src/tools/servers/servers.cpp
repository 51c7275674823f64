#include "tools/servers/servers.h"

#include "base/text.h"
#include "tools/masking/secrets.h"

namespace deskgate::tools::servers {

Servers::Servers(Parts parts, gate::AcceptedConfig& config) : parts_(std::move(parts)), config_(config) {
  for (const std::string& text : config.wanted().servers) {
    Entry& entry = entries_.emplace_back(Entry{text, gate::ServerDefinition::parse(text)});
    // A client's own prompt gets the card's text, so no password in a command line may be in it.
    entry.definition.shown = masking::mask_secrets(entry.definition.shown);
    shelve(entry, {}, gate::ServerState::unaccepted, "It starts once you accept the config file's card.");
  }
  start_accepted();
  listening_ = config.changes().listen([this] { start_accepted(); });
}

// Side by side, since each gets a moment to exit.
Servers::~Servers() {
  listening_.reset();
  for (const Entry& entry : entries_) {
    if (entry.server) entry.server->ask_to_stop();
  }
}

void Servers::start_accepted() {
  const std::scoped_lock lock(starting_);
  const gate::Reach accepted = config_.in_force();
  for (Entry& entry : entries_) {
    if (entry.server || !accepted.servers.contains(entry.accepted_as)) continue;
    entry.server = std::make_unique<Server>(
        entry.definition, parts_,
        [this, &entry](const Offers& offers, gate::ServerState state, const std::string& problem) {
          shelve(entry, offers, state, problem);
        });
  }
}

void Servers::shelve(const Entry& entry, const Offers& offers, gate::ServerState state,
                     std::string problem) const {
  if (problem.empty() && offers.left_out > 0) {
    problem = fmt::format("Left out {} with no valid name or schema.", count_of(offers.left_out, "tool"));
  }
  std::vector<gate::Tool> tools;
  tools.reserve(offers.tools.size());
  for (const auto& listed : offers.tools) {
    tools.push_back({listed.second->spec, [this, &entry, offer = listed.second](const json::value& arguments,
                                                                                gate::Inquiry& inquiry) {
                       return plan(entry, offer, arguments, inquiry);
                     }});
  }
  const gate::ServerDefinition& server = entry.definition;
  parts_.toolbox.shelve({.name = server.name,
                         .address = server.shown,
                         .state = state,
                         .problem = std::move(problem),
                         .log = server.url.empty() ? log_of(server, parts_).string() : ""},
                        std::move(tools));
}

gate::Plan Servers::plan(const Entry& entry, const std::shared_ptr<const Offer>& offer,
                         const json::value& arguments, gate::Inquiry& inquiry) const {
  const gate::ServerDefinition& server = entry.definition;
  const api::Spec& spec = offer->spec;
  inquiry.target = server.name;
  std::vector<gate::SavedKey> keys;
  keys.reserve(server.saved_keys.size());
  for (const std::string& name : server.saved_keys) keys.push_back(parts_.keys.find(name));
  const auto tightest_key = [this, keys] {
    gate::Rule tightest = gate::Rule::ask;
    for (const gate::SavedKey& key : keys) tightest = std::max(tightest, parts_.keys.setting_of(key));
    return tightest;
  };
  // The gate keeps the arguments until the call is over.
  return {
      .subject = gate::Subject{.id = "tool:" + spec.name, .name = spec.name, .origin = spec.fingerprint},
      .key_setting = tightest_key,
      .notice = notice_of(server, *offer, arguments, parts_.rulebook.runs_commands(spec.name)),
      .audit = {{"arguments", arguments.get_object().size()}, {"argument_bytes", to_text(arguments).size()}},
      .run = [this, &entry, offer, &arguments](gate::Permit permit) {
        return run(entry, *offer, arguments, permit);
      }};
}

api::Result Servers::run(const Entry& entry, const Offer& offer, const json::value& arguments,
                         const gate::Permit& permit) const {
  std::unique_lock lock(starting_);
  Server& server = *entry.server;
  lock.unlock();
  if (!parts_.rulebook.runs_commands(offer.spec.name)) return server.call(offer, arguments, permit);

  const std::int64_t id =
      parts_.history.add({.origin = permit.session().caller().name,
                          .tool = offer.spec.name,
                          .title = "Ran a command through the server " + entry.definition.name,
                          .target = shorten(masking::mask_secrets(to_readable(arguments)), 2000)});
  try {
    api::Result result = server.call(offer, arguments, permit);
    gate::try_to_conclude(parts_.history, id, "Done");
    return result;
  } catch (const Failure& failure) {
    gate::try_to_conclude(parts_.history, id, failure.effect() == Effect::none ? "Not sent" : "Failed");
    throw;
  }
}

}  // namespace deskgate::tools::servers
