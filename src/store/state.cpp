#include "store/state.h"

#include <fcntl.h>

#include <limits>

#include "base/bytes.h"
#include "base/text.h"
#include "store/files.h"
#include "store/schema.h"

namespace deskgate::store {
namespace {

constexpr std::string_view kLocalName = "local";

constexpr std::array kReachParts{std::pair("deny_apps", &gate::Reach::deny_apps),
                                 std::pair("folders", &gate::Reach::folders),
                                 std::pair("servers", &gate::Reach::servers)};

gate::Caller caller_in(const Row& row) {
  return {row.integer(0), row.text(1)};
}

}  // namespace

Tokens::Tokens(Database& database, std::string_view local_token)
    : database_(database), local_hash_(sha256_hex(local_token)) {}

// Hashes are compared, so the time that it takes says nothing about a token.
std::optional<gate::Caller> Tokens::caller_of(std::string_view token) {
  const std::string hash = sha256_hex(token);
  if (hash == local_hash_) return gate::Caller{gate::Caller::kLocal, std::string(kLocalName)};
  return database_.one("SELECT id, name FROM callers WHERE token_hash = ?", {hash}, caller_in);
}

std::string Tokens::issue(const std::string& name) {
  gate::check_name("caller", name);
  std::string token = new_token();
  database_.transaction([&] {
    revoke(name);
    database_.run("INSERT INTO callers (name, token_hash) VALUES (?, ?)", {name, sha256_hex(token)});
  });
  return token;
}

std::optional<gate::Caller> Tokens::revoke(std::string_view name) {
  if (fold(name) == kLocalName)
    fail(Code::invalid_params, "`local` is deskgate's own caller. Use another name.");
  return database_.one("DELETE FROM callers WHERE name = ? AND token_hash NOT NULL RETURNING id, name",
                       {name}, caller_in);
}

std::vector<gate::SavedKey> KeyList::all() {
  return database_.all(
      "SELECT name, origin, header, env, setting, secret_id FROM keys ORDER BY name", {}, [](const Row& row) {
        return gate::SavedKey{row.text(0), row.text(1), row.text(2), row.text(3), row.word<gate::Rule>(4),
                              row.text(5)};
      });
}

void KeyList::put(const gate::SavedKey& key) {
  database_.run("REPLACE INTO keys VALUES (?, ?, ?, ?, ?, ?)",
                {key.name, key.origin, key.header, key.env, name_of(key.setting), key.secret_id});
}

void KeyList::erase(std::string_view name) {
  database_.run("DELETE FROM keys WHERE name = ?", {name});
}

std::int64_t History::add(const gate::HistoryEntry& entry) {
  return database_.number("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                          {date_now().time_since_epoch().count(), entry.origin, entry.tool, entry.title,
                           entry.target, entry.outcome, to_text(entry.data)});
}

void History::conclude(std::int64_t id, std::string_view outcome, const json::object& data) {
  database_.run("UPDATE history SET outcome = ?, data = ? WHERE id = ?", {outcome, to_text(data), id});
}

std::vector<gate::HistoryEntry> History::page(std::optional<std::int64_t> before, std::size_t count) {
  return database_.all(
      "SELECT id, time, origin, tool, title, target, outcome, data FROM history "
      "WHERE id < ? ORDER BY id DESC LIMIT ?",
      {before.value_or(std::numeric_limits<std::int64_t>::max()), static_cast<std::int64_t>(count)},
      [](const Row& row) {
        return gate::HistoryEntry{.id = row.integer(0),
                                  .time = Date(Date::duration(row.integer(1))),
                                  .origin = row.text(2),
                                  .tool = row.text(3),
                                  .title = row.text(4),
                                  .target = row.text(5),
                                  .outcome = row.text(6),
                                  .data = parse_json(row.text(7)).as_object()};
      });
}

gate::Reach ReachRecord::load() {
  gate::Reach reach;
  for (const auto& part : kReachParts) {
    database_.run("SELECT item FROM accepted_config WHERE part = ?", {part.first},
                  [&](const Row& row) { (reach.*part.second).insert(row.text(0)); });
  }
  return reach;
}

void ReachRecord::save(const gate::Reach& reach) {
  database_.transaction([&] {
    database_.run("DELETE FROM accepted_config");
    for (const auto& [part, items] : kReachParts) {
      for (const std::string& item : reach.*items) {
        database_.run("INSERT INTO accepted_config VALUES (?, ?)", {part, item});
      }
    }
  });
}

State::State(const std::filesystem::path& file, std::string_view local_token)
    : database(file, schema()), tokens(database, local_token) {
  rules.settings();
  // Every change goes to this file first, and SQLite starts it over at 4 MB. So Pause works on a full disk.
  constexpr std::int64_t kJournalBytes = 6'000'000;
  if (file != Database::kInMemory)
    set_room_aside(open_private(file.string() + "-wal", O_RDWR), kJournalBytes);
}

std::int64_t State::reserve(std::string_view counter, std::int64_t count) {
  return database.number(
      "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = last + ?2 RETURNING last - ?2 + "
      "1",
      {counter, count});
}

}  // namespace deskgate::store
