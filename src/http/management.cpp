#include "http/management.h"

#include <fmt/ranges.h>

#include <limits>
#include <set>

#include "api/fields.h"
#include "api/file_tools.h"
#include "base/text.h"

namespace deskgate::http {
namespace {

namespace change = gate::change;

// As much of a session's id as the audit log has.
constexpr std::size_t kSessionDigits = 8;
constexpr std::int64_t kMostEntries = 1'000'000;

template <class Items, class Describe>
json::value list(const Items& items, Describe describe) {
  json::array objects;
  for (const auto& item : items) objects.emplace_back(json::object(describe(item)));
  return objects;
}

json::value done(const std::string& what) {
  return {{"done", what}};
}

api::Field required(std::string_view name, std::string& value, std::vector<std::string_view> choices = {}) {
  return {name, &value, "", {.required = true, .choices = std::move(choices)}};
}

// Each public method is a route.
class Manager {
 public:
  Manager(const Services& services, const json::value& arguments, const Visit& visit)
      : services_(services), controls_(services.controls), arguments_(arguments), visit_(visit) {}

  json::value list_tokens() const {
    read({});
    std::vector<gate::Standing> callers = controls_.callers();
    std::erase_if(callers, [](const auto& standing) { return standing.caller.id == gate::Caller::kLocal; });
    return list(callers, [](const gate::Standing& standing) -> json::object {
      return {{"name", standing.caller.name},
              {"trusted", standing.trusted_to_ask},
              {"stopped", standing.was_stopped}};
    });
  }

  json::value issue_token() const { return {{"token", controls_.issue_token(read_name())}}; }

  json::value revoke_token() const {
    const std::string name = read_name();
    controls_.revoke_token(name);
    return done("Revoke the token of " + name);
  }

  json::value trust() const {
    std::string name;
    bool trusted = true;
    read({required("name", name), {"trusted", &trusted}});
    return request(change::TrustToAsk{*caller_named(name), trusted});
  }

  json::value list_rules() const {
    read({});
    json::value rules = list(controls_.rules(), [](const gate::ToolRule& rule) -> json::object {
      return {{"subject", rule.tool},
              {"rule", name_of(rule.rule)},
              {"caller", rule.caller ? rule.caller->name : "*"}};
    });
    for (const auto& [caller, subject, grant] : controls_.remembered()) {
      rules.get_array().push_back({{"subject", subject.id},
                                   {"rule", name_of(grant)},
                                   {"caller", caller.name},
                                   {"name", subject.name},
                                   {"publisher", subject.origin}});
    }
    return rules;
  }

  json::value set_rule() const {
    std::string tool;
    std::string rule;
    std::optional<std::string> caller;
    read({required("tool", tool), required("rule", rule, names_of<gate::Rule>()), {"caller", &caller}});
    return request(change::SetRule{tool, named<gate::Rule>(rule), caller_named(caller)});
  }

  json::value forget() const {
    std::string subject;
    std::optional<std::string> caller;
    read({required("subject", subject), {"caller", &caller}});
    std::vector<std::string> titles;
    try {
      for (const gate::Change& one : to_forget(subject, caller_named(caller))) {
        titles.emplace_back(request(one).at("done").get_string());
      }
    } catch (const Failure& failure) {
      if (titles.empty()) throw;
      throw Failure(
          failure.code(),
          fmt::format("{} done. As for the next: {}", count_of(titles.size(), "change"), failure.what()),
          Effect::partial);
    }
    return done(fmt::format("{}", fmt::join(titles, "; ")));
  }

  json::value set_level() const {
    std::string level;
    read({required("level", level, names_of<gate::Level>())});
    return request(change::SetLevel{*named<gate::Level>(level)});
  }

  template <bool kPaused>
  json::value pause() const {
    read({});
    return request(change::Pause{kPaused});
  }

  json::value list_sessions() const {
    read({});
    return list(controls_.overview().sessions, [](const gate::Overview::Live& live) -> json::object {
      return {{"session", live.id.substr(0, kSessionDigits)},
              {"caller", live.caller},
              {"process", live.process},
              {"client", live.client},
              {"doing", live.doing}};
    });
  }

  json::value stop_session() const {
    std::string session;
    read({required("session", session)});
    for (const gate::Overview::Live& live : controls_.overview().sessions) {
      if (live.id.substr(0, kSessionDigits) != session) continue;
      controls_.stop(live.id);
      return done("Stop a session of " + live.caller);
    }
    fail(Code::not_found, "There is no such session. `deskgate sessions` lists them.");
  }

  json::value history() const {
    std::optional<std::int64_t> before;
    std::int64_t limit = 100;
    read({{"before", &before}, {"limit", &limit, "", {.min = 1, .max = kMostEntries}}});
    return list(controls_.history(before, static_cast<std::size_t>(limit)),
                [](const gate::HistoryEntry& entry) -> json::object {
                  return {{"id", entry.id},          {"time", iso8601(entry.time)}, {"origin", entry.origin},
                          {"tool", entry.tool},      {"title", entry.title},        {"target", entry.target},
                          {"outcome", entry.outcome}};
                });
  }

  json::value put_back() const {
    std::int64_t id = 0;
    read({{"id", &id, "", {.required = true, .min = 1, .max = std::numeric_limits<std::int32_t>::max()}}});
    return done(services_.put_back(id));
  }

  json::value list_keys() const {
    read({});
    return list(controls_.keys(), [](const gate::SavedKey& key) -> json::object {
      return {{"name", key.name},
              {"origin", key.origin},
              {"header", key.header},
              {"env", key.env},
              {"setting", name_of(key.setting)}};
    });
  }

  json::value add_key() const {
    gate::SavedKey key;
    std::string value;
    read({required("name", key.name),
          required("origin", key.origin),
          required("header", key.header),
          {"env", &key.env},
          required("value", value)});
    controls_.add_key(key, value);
    return done("Add the key " + key.name);
  }

  json::value set_key() const {
    std::string name;
    std::string setting;
    read({required("name", name), required("setting", setting, {"allow", "ask", "password"})});
    return request(change::SetKey{name, *named<gate::Rule>(setting)});
  }

  json::value remove_key() const {
    const std::string name = read_name();
    controls_.remove_key(name);
    return done("Remove the key " + name);
  }

  json::value list_servers() const {
    read({});
    return list(controls_.servers(), [](const gate::ServerStatus& server) -> json::object {
      return {{"name", server.name},       {"state", name_of(server.state)}, {"tools", server.tools},
              {"address", server.address}, {"problem", server.problem},      {"log", server.log}};
    });
  }

  json::value list_server_tools() const {
    read({});
    std::vector<api::Spec> tools = controls_.tools();
    std::erase_if(tools, [](const api::Spec& tool) { return tool.server.empty(); });
    return list(tools, [](const api::Spec& tool) -> json::object {
      return {
          {"tool", tool.name}, {"server", tool.server}, {"kind", name_of(tool.kind)}, {"title", tool.title}};
    });
  }

  template <bool kMarked>
  json::value mark_command() const {
    std::string tool;
    read({required("tool", tool)});
    return request(change::MarkCommand{tool, kMarked});
  }

  // It runs nothing: the user chooses a tool in the panel, and clicks.
  json::value open_file_tools() const {
    std::vector<std::string> files;
    read({{"files", &files, "", {.max = api::RunTool::kMostFiles}}});
    services_.open_file_tools(files);
    return done("Open the file tools");
  }

  json::value open_panel() const {
    read({});
    services_.open_panel();
    return done("Open the panel");
  }

  json::value doctor() const {
    read({});
    return services_.examine();
  }

  json::value restart() const {
    read({});
    services_.restart();
    return done("Restart the daemon, once no card or call is waiting");
  }

  json::value quit() const {
    read({});
    services_.quit();
    return done("End the daemon");
  }

 private:
  void read(const api::Fields& fields) const { api::read(fields, arguments_); }

  std::string read_name() const {
    std::string name;
    read({required("name", name)});
    return name;
  }

  // Every change of a rule comes through here, and the controls put one that loosens on a card.
  json::value request(const gate::Change& wanted) const {
    api::Reply reply = controls_.request(wanted, {.process = visit_.process, .cancel = visit_.gone});
    if (const auto* failure = std::get_if<Failure>(&reply)) throw Failure(*failure);
    return *std::get<api::Result>(reply).structured;
  }

  std::optional<gate::CallerId> caller_named(const std::optional<std::string>& name) const {
    if (!name) return std::nullopt;
    for (const gate::Standing& standing : controls_.callers()) {
      if (fold(standing.caller.name) == fold(*name)) return standing.caller.id;
    }
    fail(Code::not_found, "There is no caller `{}`. `deskgate token --list` lists them.",
         shorten(*name, 100));
  }

  // A subject goes by its id, by that without its kind, or by its name.
  std::vector<gate::Change> to_forget(const std::string& wanted, std::optional<gate::CallerId> caller) const {
    std::vector<gate::Change> changes;
    const auto is_its_rule = [&](const gate::ToolRule& rule) {
      return rule.tool == wanted && (!caller || (rule.caller && rule.caller->id == caller));
    };
    if (std::ranges::any_of(controls_.rules(), is_its_rule))
      changes.emplace_back(change::SetRule{wanted, {}, caller});

    std::set<std::string> subjects;
    for (const auto& [who, subject, grant] : controls_.remembered()) {
      const std::set names{fold(subject.id), fold(subject.id.substr(subject.id.find(':') + 1)),
                           fold(subject.name)};
      if (caller.value_or(who.id) != who.id || !names.contains(fold(wanted))) continue;
      changes.emplace_back(change::Forget{who.id, subject.id});
      subjects.insert(subject.id);
    }
    if (subjects.size() > 1) fail(Code::invalid_params, "Say which: {}.", fmt::join(subjects, ", "));
    if (changes.empty())
      fail(Code::not_found, "There is no rule for `{}`. `deskgate rules` lists them.", shorten(wanted, 100));
    return changes;
  }

  const Services& services_;
  gate::Controls& controls_;
  const json::value& arguments_;
  const Visit& visit_;
};

}  // namespace

json::value manage(const Services& services, std::string_view verb, const json::value& arguments,
                   const Visit& visit) {
  static const std::map<std::string_view, json::value (Manager::*)() const> kRoutes{
      {"tokens/list", &Manager::list_tokens},
      {"tokens/issue", &Manager::issue_token},
      {"tokens/revoke", &Manager::revoke_token},
      {"tokens/trust", &Manager::trust},
      {"rules/list", &Manager::list_rules},
      {"rules/set", &Manager::set_rule},
      {"rules/forget", &Manager::forget},
      {"level", &Manager::set_level},
      {"pause", &Manager::pause<true>},
      {"resume", &Manager::pause<false>},
      {"sessions/list", &Manager::list_sessions},
      {"sessions/stop", &Manager::stop_session},
      {"history", &Manager::history},
      {"put-back", &Manager::put_back},
      {"keys/list", &Manager::list_keys},
      {"keys/add", &Manager::add_key},
      {"keys/set", &Manager::set_key},
      {"keys/remove", &Manager::remove_key},
      {"servers/list", &Manager::list_servers},
      {"servers/tools", &Manager::list_server_tools},
      {"servers/mark", &Manager::mark_command<true>},
      {"servers/unmark", &Manager::mark_command<false>},
      {"panel", &Manager::open_panel},
      {"file-tools", &Manager::open_file_tools},
      {"doctor", &Manager::doctor},
      {"restart", &Manager::restart},
      {"quit", &Manager::quit},
  };
  const auto route = kRoutes.find(verb);
  if (route == kRoutes.end()) fail(Code::not_found, "There is no such route.");
  return std::invoke(route->second, Manager(services, arguments, visit));
}

}  // namespace deskgate::http
