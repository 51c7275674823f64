#pragma once

#include <mutex>
#include <optional>

#include "store/database.h"
#include "tools/files/ports.h"

namespace deskgate::platform {

// The file is made when it is first needed. One that is damaged, or a newer deskgate's, is started afresh.
class SqliteCache final : public tools::files::Cache {
 public:
  explicit SqliteCache(std::filesystem::path file) : file_(std::move(file)) {}

  Records load() override;
  void save(const Records& records) override;
  void forget(const std::vector<tools::files::Stamp>& stamps) override;
  void destroy() override;

 private:
  void use(const std::function<void(store::Database&)>& work);

  const std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::optional<store::Database> database_;
};

}  // namespace deskgate::platform
