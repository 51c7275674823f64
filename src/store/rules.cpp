#include "store/rules.h"

namespace deskgate::store {

using namespace gate;

namespace {

constexpr const char* kDropAllows = "DELETE FROM rules WHERE tool = ? AND rule = 'allow'";

Caller caller_in(const Row& row) {
  return {row.integer(0), row.text(1)};
}

Standing standing_in(const Row& row) {
  return {caller_in(row), row.flag(2), row.flag(3)};
}

}  // namespace

Settings Rules::settings() {
  const auto read = [](const Row& row) {
    return Settings{row.word<Level>(0), row.flag(1), row.flag(2), row.flag(3)};
  };
  const auto found = database_.recall("SELECT level, paused, enabled, files FROM settings", {}, read);
  if (!found) fail(Code::failed, "deskgate's state is damaged: its settings are missing.");
  return *found;
}

void Rules::set_settings(const Settings& settings) {
  database_.run("UPDATE settings SET level = ?, paused = ?, enabled = ?, files = ?",
                {name_of(settings.level), settings.paused, settings.enabled, settings.files});
}

std::optional<Rule> Rules::rule(CallerId caller, std::string_view tool) {
  return database_.recall(
      "SELECT rule FROM rules WHERE tool = ? AND (caller = ? OR caller IS NULL) ORDER BY caller DESC LIMIT 1",
      {tool, caller}, [](const Row& row) { return row.word<Rule>(0); });
}

void Rules::set_rule(std::optional<CallerId> caller, std::string_view tool, std::optional<Rule> rule) {
  const Database::Value whom = caller ? Database::Value(*caller) : nullptr;
  database_.transaction([&] {
    database_.run("DELETE FROM rules WHERE tool = ?1 AND (?2 IS NULL OR caller = ?2)", {tool, whom});
    if (rule) database_.run("INSERT INTO rules VALUES (?, ?, ?)", {tool, whom, name_of(*rule)});
  });
}

std::vector<ToolRule> Rules::rules() {
  return database_.all(
      "SELECT caller, name, tool, rule FROM rules LEFT JOIN callers ON id = caller ORDER BY tool, caller", {},
      [](const Row& row) {
        return ToolRule{row.text(2), row.word<Rule>(3),
                        row.is_null(0) ? std::nullopt : std::optional(caller_in(row))};
      });
}

void Rules::define(std::string_view tool, std::string_view fingerprint) {
  const auto known = database_.one("SELECT fingerprint FROM server_tools WHERE tool = ?", {tool},
                                   [](const Row& row) { return row.text(0); });
  if (known == fingerprint) return;
  database_.transaction([&] {
    database_.run(kDropAllows, {tool});
    database_.run("INSERT INTO server_tools VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET fingerprint = ?2",
                  {tool, fingerprint});
    // A server can make up names without end. Those that the user said nothing about make room.
    database_.run(
        "DELETE FROM server_tools WHERE rowid < (SELECT max(rowid) FROM server_tools) - 20000 "
        "AND NOT runs_commands AND tool NOT IN (SELECT tool FROM rules)");
  });
}

bool Rules::runs_commands(std::string_view tool) {
  return database_
      .recall("SELECT runs_commands FROM server_tools WHERE tool = ?", {tool},
              [](const Row& row) { return row.flag(0); })
      .value_or(false);
}

void Rules::set_runs_commands(std::string_view tool, bool runs) {
  database_.transaction([&] {
    if (runs) database_.run(kDropAllows, {tool});
    database_.run("INSERT INTO server_tools VALUES (?1, '', ?2) ON CONFLICT DO UPDATE SET runs_commands = ?2",
                  {tool, runs});
  });
}

Grant Rules::grant(CallerId caller, const Subject& subject) {
  return database_
      .recall(
          "SELECT answer FROM answers WHERE caller = ? AND subject = ? AND (origin = ? OR answer != "
          "'always')",
          {caller, subject.id, subject.origin}, [](const Row& row) { return row.word<Grant>(0); })
      .value_or(Grant::none);
}

void Rules::remember(CallerId caller, const Subject& subject, Grant grant) {
  if (grant == Grant::none) {
    database_.run("DELETE FROM answers WHERE caller = ? AND subject = ?", {caller, subject.id});
  } else {
    database_.run("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)",
                  {caller, subject.id, subject.name, subject.origin, name_of(grant)});
  }
}

std::vector<Remembered> Rules::remembered() {
  return database_.all(
      "SELECT caller, callers.name, subject, answers.name, origin, answer "
      "FROM answers JOIN callers ON id = caller ORDER BY answers.name COLLATE NOCASE, caller",
      {}, [](const Row& row) {
        return Remembered{caller_in(row), {row.text(2), row.text(3), row.text(4)}, row.word<Grant>(5)};
      });
}

std::optional<Standing> Rules::standing(CallerId caller) {
  return database_.recall("SELECT id, name, trusted_to_ask, was_stopped FROM callers WHERE id = ?", {caller},
                          standing_in);
}

std::vector<Standing> Rules::callers() {
  return database_.all("SELECT id, name, trusted_to_ask, was_stopped FROM callers WHERE id > 0 ORDER BY id",
                       {}, standing_in);
}

void Rules::set_stopped(CallerId caller, bool stopped) {
  database_.run("UPDATE callers SET was_stopped = ? WHERE id = ?", {stopped, caller});
}

void Rules::set_trusted(CallerId caller, bool trusted) {
  database_.run("UPDATE callers SET trusted_to_ask = ? WHERE id = ?", {trusted, caller});
}

}  // namespace deskgate::store
