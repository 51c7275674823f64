// Everything that the daemon keeps in state.db, behind the gate's ports.
#pragma once

#include "gate/accepted_config.h"
#include "gate/history.h"
#include "gate/keys.h"
#include "gate/ports.h"
#include "store/rules.h"

namespace deskgate::store {

// Only hashes are kept. The local token is in a file of its own, for the user's commands to read.
class Tokens : public gate::Tokens {
 public:
  Tokens(Database& database, std::string_view local_token);

  std::optional<gate::Caller> caller_of(std::string_view token) override;
  std::string issue(const std::string& name) override;
  std::optional<gate::Caller> revoke(std::string_view name) override;

 private:
  Database& database_;
  const std::string local_hash_;
};

class KeyList : public gate::KeyList {
 public:
  explicit KeyList(Database& database) : database_(database) {}

  std::vector<gate::SavedKey> all() override;
  void put(const gate::SavedKey& key) override;
  void erase(std::string_view name) override;

 private:
  Database& database_;
};

class History : public gate::History {
 public:
  explicit History(Database& database) : database_(database) {}

  std::int64_t add(const gate::HistoryEntry& entry) override;
  void conclude(std::int64_t id, std::string_view outcome, const json::object& data) override;
  std::vector<gate::HistoryEntry> page(std::optional<std::int64_t> before, std::size_t count) override;

 private:
  Database& database_;
};

class ReachRecord : public gate::ReachRecord {
 public:
  explicit ReachRecord(Database& database) : database_(database) {}

  gate::Reach load() override;
  void save(const gate::Reach& reach) override;

 private:
  Database& database_;
};

struct State {
  State(const std::filesystem::path& file, std::string_view local_token);

  // The first of `count` numbers that this counter has never handed out. It starts at 1.
  std::int64_t reserve(std::string_view counter, std::int64_t count);

  Database database;
  Tokens tokens;
  Rules rules{database};
  KeyList keys{database};
  History history{database};
  ReachRecord reach{database};
};

}  // namespace deskgate::store
