#include "store/database.h"

#include <fcntl.h>
#include <sqlite3.h>

#include "base/finally.h"
#include "base/overloaded.h"
#include "store/files.h"

namespace deskgate::store {
namespace {

constexpr std::size_t kMostAnswers = 1000;

struct Binder {
  sqlite3_stmt* statement;
  int place;

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, place); }
  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, place, number); }
  int operator()(std::string_view text) const {
    // SQLite reads a null pointer as NULL.
    return sqlite3_bind_text64(statement, place, text.empty() ? "" : text.data(), text.size(), nullptr,
                               SQLITE_UTF8);
  }
};

}  // namespace

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string Row::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

Database::Database(std::filesystem::path file, std::span<const char* const> migrations)
    : file_(std::move(file)) {
  // SQLite gives its journal the mode of the file.
  if (file_ != kInMemory) open_private(file_, O_RDWR | O_CREAT);
  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(file_.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection, sqlite3_close_v2);
  check(status);
  sqlite3_busy_timeout(connection, 2000);
  migrate(migrations);
}

void Database::run(const char* sql, Values values, const std::function<void(const Row&)>& each) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<sqlite3_stmt>& prepared = statements_[sql];
  if (!prepared) {
    sqlite3_stmt* fresh = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &fresh, nullptr));
    prepared.reset(fresh, sqlite3_finalize);
  }
  sqlite3_stmt* statement = prepared.get();
  if (sqlite3_stmt_readonly(statement) == 0) answers_.clear();
  const Finally reset([&] { sqlite3_reset(statement); });
  int place = 0;
  for (const Value& value : values) check(std::visit(Binder{statement, ++place}, value));
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) each(Row(statement));
  if (status != SQLITE_DONE) check(status);
}

std::any& Database::answer_to(const char* sql, Values values) {
  if (answers_.size() == kMostAnswers) answers_.clear();
  std::string question = sql;
  const Overloaded spell{[](std::nullptr_t) { return std::string(); },
                         [](std::int64_t number) { return std::to_string(number); },
                         [](std::string_view text) { return fmt::format("{}:{}", text.size(), text); }};
  for (const Value& value : values) question.append(";").append(std::visit(spell, value));
  return answers_[question];
}

std::int64_t Database::number(const char* sql, Values values) {
  return one(sql, values, [](const Row& row) { return row.integer(0); }).value();
}

void Database::transaction(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    answers_.clear();
    throw;
  }
}

void Database::migrate(std::span<const char* const> migrations) {
  if (number("SELECT quick_check = 'ok' FROM pragma_quick_check") == 0) refuse("it is damaged");
  const auto version = static_cast<std::size_t>(number("PRAGMA user_version"));
  if (version > migrations.size()) refuse("a newer deskgate wrote it");
  if (version == 0 && number("SELECT count(*) FROM sqlite_schema") > 0) refuse("another program wrote it");

  execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  if (version == migrations.size()) return;
  transaction([&] {
    for (const char* migration : migrations.subspan(version)) execute(migration);
    execute(fmt::format("PRAGMA user_version = {}", migrations.size()));
  });
}

void Database::execute(const std::string& script) {
  check(sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  const char* why = sqlite3_errmsg(connection_.get());
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) refuse(fmt::format("it is damaged ({})", why));
  fail(Code::failed, "Cannot use {}: {}.", file_.string(), why);
}

void Database::refuse(std::string_view why) const {
  fail(Code::failed,
       "Cannot use {}: {}. It is left as it is. To start again with no rules, tokens or History, move it "
       "away.",
       file_.string(), why);
}

}  // namespace deskgate::store
