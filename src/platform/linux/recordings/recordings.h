#pragma once

#include "store/database.h"
#include "tools/system/health/recording.h"

namespace deskgate::platform {

// In a file of their own, so that a sample never holds up the gate's rules.
class Recordings : public tools::system::Recordings {
 public:
  explicit Recordings(const std::filesystem::path& file);

  std::int64_t begin(const tools::system::Recording& recording) override;
  void append(std::int64_t id, const tools::system::Sample& sample) override;
  void end(std::int64_t id, tools::system::Course course) override;
  void erase(std::int64_t id) override;
  std::vector<tools::system::Recording> list() override;
  std::vector<tools::system::Sample> samples(std::int64_t id) override;

 private:
  store::Database database_;
};

}  // namespace deskgate::platform
