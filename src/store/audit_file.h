#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>

#include "gate/ports.h"

namespace deskgate::store {

// One JSON object a line. A full file becomes FILE.1, the one before it FILE.2, and so on. What
// changed something then stays for two files more, which no flood of reads or refusals can fill.
class AuditFile : public gate::AuditLog {
 public:
  static constexpr std::int64_t kMostBytes = 16'000'000;
  static constexpr int kOlderFiles = 4;
  // Set aside on the disk, so that an agent can still find out what has filled it.
  static constexpr std::int64_t kSpareBytes = 2'000'000;

  explicit AuditFile(std::filesystem::path file, std::int64_t most_bytes = kMostBytes)
      : file_(std::move(file)), most_bytes_(most_bytes) {}

  void write(json::object record) override;

 private:
  std::string older(int age) const;
  void rotate() const;
  void keep_changes_of_oldest() const;

  const std::filesystem::path file_;
  const std::int64_t most_bytes_;
  std::mutex mutex_;
  // The size at which room was last set aside.
  std::optional<std::int64_t> spared_at_;
};

}  // namespace deskgate::store
