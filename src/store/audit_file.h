#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>

#include "gate/ports.h"

namespace deskgate::store {

// One JSON object a line. A full file becomes FILE.1, the one before it FILE.2, and so on.
class AuditFile : public gate::AuditLog {
 public:
  static constexpr std::int64_t kMostBytes = 16'000'000;
  static constexpr int kOlderFiles = 4;

  explicit AuditFile(std::filesystem::path file, std::int64_t most_bytes = kMostBytes)
      : file_(std::move(file)), most_bytes_(most_bytes) {}

  void write(json::object record) override;

 private:
  void rotate() const;

  const std::filesystem::path file_;
  const std::int64_t most_bytes_;
  std::mutex mutex_;
};

}  // namespace deskgate::store
