#include "store/schema.h"

#include <array>

namespace deskgate::store {
namespace {

// AUTOINCREMENT: an id is never given out twice.
constexpr std::array kMigrations{R"sql(
  CREATE TABLE settings (level TEXT NOT NULL, paused INT NOT NULL, enabled INT NOT NULL, files INT NOT NULL) STRICT;
  INSERT INTO settings VALUES ('standard', 0, 1, 1);

  CREATE TABLE callers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    token_hash TEXT UNIQUE,
    trusted_to_ask INT NOT NULL DEFAULT 0,
    was_stopped INT NOT NULL DEFAULT 0) STRICT;
  INSERT INTO callers (id, name) VALUES (0, 'An unidentified program on this computer'), (1, 'local');

  CREATE TABLE rules (tool TEXT NOT NULL, caller INT REFERENCES callers ON DELETE CASCADE, rule TEXT NOT NULL) STRICT;
  CREATE UNIQUE INDEX one_rule ON rules (tool, ifnull(caller, -1));

  CREATE TABLE answers (
    caller INT REFERENCES callers ON DELETE CASCADE,
    subject TEXT,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (caller, subject)) STRICT;

  CREATE TABLE keys (
    name TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    header TEXT NOT NULL,
    env TEXT NOT NULL,
    setting TEXT NOT NULL,
    secret_id TEXT NOT NULL) STRICT;

  CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INT NOT NULL,
    origin TEXT NOT NULL,
    tool TEXT NOT NULL,
    title TEXT NOT NULL,
    target TEXT NOT NULL,
    outcome TEXT NOT NULL,
    data TEXT NOT NULL) STRICT;

  CREATE TABLE accepted_config (part TEXT, item TEXT, PRIMARY KEY (part, item)) STRICT;
  CREATE TABLE counters (name TEXT PRIMARY KEY, last INT NOT NULL) STRICT;
)sql",
                                 R"sql(
  CREATE TABLE server_tools (tool TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, runs_commands INT NOT NULL) STRICT;
)sql",
                                 R"sql(
  -- A key that is set to allow makes entries with no card. One with data may have something to put back.
  CREATE TRIGGER bound_history AFTER INSERT ON history BEGIN
    DELETE FROM history WHERE id = new.id - 200000 AND data = '{}';
  END;
)sql"};

}  // namespace

std::span<const char* const> schema() {
  return kMigrations;
}

}  // namespace deskgate::store
