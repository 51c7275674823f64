#pragma once

#include "gate/toolbox.h"
#include "tools/system/storage/places.h"

namespace deskgate::tools::system {

// What the work on a watchdog's thread needs. Each job has a copy.
struct Ground {
  Places places;
  Disk& disk;
};

// The reports of get_storage and get_ai_space, which the panel shows too.
class Storage {
 public:
  Storage(Ground ground, Watchdog& watchdog) : ground_(std::move(ground)), watchdog_(watchdog) {}

  json::object measure(const std::string& path, std::int64_t limit, const Watcher& watcher) const;
  json::object ai_space(std::int64_t limit, const Watcher& watcher) const;

 private:
  const Ground ground_;
  Watchdog& watchdog_;
};

json::object survey_ai_space(const Ground& ground, std::int64_t limit, Pulse& pulse);

void add_storage_reads(gate::Toolbox& toolbox, const Storage& storage);

}  // namespace deskgate::tools::system
