#include "platform/linux/indexing/sqlite_cache.h"

#include <array>

namespace deskgate::platform {

SqliteCache::Records SqliteCache::load() {
  Records records;
  use([&](store::Database& database) {
    records = database.all("SELECT stamp, paper FROM readings", {},
                           [](const store::Row& row) { return std::pair(row.integer(0), row.text(1)); });
  });
  return records;
}

void SqliteCache::save(const Records& records) {
  if (records.empty()) return;
  use([&](store::Database& database) {
    for (const auto& [stamp, paper] : records)
      database.run("REPLACE INTO readings VALUES (?, ?)", {stamp, paper});
  });
}

void SqliteCache::forget(const std::vector<tools::files::Stamp>& stamps) {
  if (stamps.empty()) return;
  use([&](store::Database& database) {
    for (const tools::files::Stamp stamp : stamps)
      database.run("DELETE FROM readings WHERE stamp = ?", {stamp});
  });
}

void SqliteCache::destroy() {
  const std::scoped_lock lock(mutex_);
  database_.reset();
  std::error_code missing;
  for (const char* suffix : {"", "-wal", "-shm"}) std::filesystem::remove(file_.native() + suffix, missing);
}

void SqliteCache::use(const std::function<void(store::Database&)>& work) {
  static constexpr std::array kMigrations{
      "CREATE TABLE readings (stamp INTEGER PRIMARY KEY, paper TEXT NOT NULL) STRICT"};
  const std::scoped_lock lock(mutex_);
  try {
    if (!database_) database_.emplace(file_, kMigrations);
    database_->transaction([&] { work(*database_); });
  } catch (const Failure&) {
    destroy();
  }
}

}  // namespace deskgate::platform
