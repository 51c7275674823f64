// One SQLite file, safe on any thread. Every error is a Failure that names the file.
#pragma once

#include <any>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/failure.h"

struct sqlite3;
struct sqlite3_stmt;

namespace deskgate::store {

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  bool flag(int column) const { return integer(column) != 0; }
  std::string text(int column) const;

  // A word that this version does not know is never read as some default.
  template <class Enum>
  Enum word(int column) const {
    const std::optional<Enum> value = named<Enum>(text(column));
    if (!value) fail(Code::failed, "deskgate's state is damaged: `{}` is not a known setting.", text(column));
    return *value;
  }

 private:
  sqlite3_stmt* statement_;
};

class Database {
 public:
  using Value = std::variant<std::nullptr_t, std::int64_t, std::string_view>;
  using Values = std::initializer_list<Value>;

  static constexpr std::string_view kInMemory = ":memory:";

  // Creates the file with mode 0600 and runs the migrations that it has not had, all or none. A file that
  // is damaged, or newer than `migrations`, is left as it is.
  Database(std::filesystem::path file, std::span<const char* const> migrations);

  // `sql` is a literal: statements are prepared once, and found again by its address.
  void run(const char* sql, Values values = {}, const std::function<void(const Row&)>& each = {});

  template <class Read>
  auto all(const char* sql, Values values, Read read) {
    std::vector<decltype(read(std::declval<Row>()))> rows;
    run(sql, values, [&](const Row& row) { rows.push_back(read(row)); });
    return rows;
  }

  template <class Read>
  auto one(const char* sql, Values values, Read read) {
    std::optional<decltype(read(std::declval<Row>()))> found;
    run(sql, values, [&](const Row& row) { found = read(row); });
    return found;
  }

  // `one`, for what every call asks. The answer is kept until this connection next writes.
  template <class Read>
  auto recall(const char* sql, Values values, Read read) {
    const std::scoped_lock lock(mutex_);
    std::any& answer = answer_to(sql, values);
    if (!answer.has_value()) answer = one(sql, values, read);
    return std::any_cast<decltype(one(sql, values, read))>(answer);
  }

  // The integer in the first column of the one row.
  std::int64_t number(const char* sql, Values values = {});

  void transaction(const std::function<void()>& work);

 private:
  std::any& answer_to(const char* sql, Values values);
  void migrate(std::span<const char* const> migrations);
  void execute(const std::string& script);
  void check(int status) const;
  [[noreturn]] void refuse(std::string_view why) const;

  const std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::shared_ptr<sqlite3> connection_;
  std::map<const char*, std::shared_ptr<sqlite3_stmt>> statements_;
  std::unordered_map<std::string, std::any> answers_;
};

}  // namespace deskgate::store
