// The machine's health over time.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/date.h"
#include "base/json.h"
#include "base/names.h"

namespace deskgate::tools::system {

// The CPU and the memory are in percent of all that there is. The disks are in bytes a second.
DESKGATE_ENUM(Metric, cpu, memory, disk);
inline constexpr std::array kMetrics{Metric::cpu, Metric::memory, Metric::disk};

// A process's share of a metric: in percent of one core, in bytes, or in bytes a second.
struct Culprit {
  std::string name;
  std::int64_t pid = 0;
  std::int64_t amount = 0;
};

struct Reading {
  std::int64_t value = 0;
  std::vector<Culprit> culprits;
};

struct Sample {
  // Since the start.
  std::int64_t second = 0;
  std::array<Reading, kMetrics.size()> readings;

  const Reading& of(Metric metric) const { return readings.at(static_cast<std::size_t>(metric)); }
};

DESKGATE_ENUM(Course, running, finished, stopped, interrupted);

struct Recording {
  std::int64_t id = 0;
  Date started;
  std::string origin;
  std::int64_t planned_seconds = 0;
  // Up to its last sample.
  std::int64_t recorded_seconds = 0;
  Course course = Course::running;
};

class Recordings {
 public:
  virtual ~Recordings() = default;
  // Returns its id.
  virtual std::int64_t begin(const Recording& recording) = 0;
  virtual void append(std::int64_t id, const Sample& sample) = 0;
  virtual void end(std::int64_t id, Course course) = 0;
  virtual void erase(std::int64_t id) = 0;
  // The newest first.
  virtual std::vector<Recording> list() = 0;
  virtual std::vector<Sample> samples(std::int64_t id) = 0;
};

// There must be a sample.
std::int64_t average_of(std::span<const Sample> samples, Metric metric);
// The highest points that have a dip between them, the highest first.
std::vector<const Sample*> peaks_of(const std::vector<Sample>& samples, Metric metric);

json::object describe(const Recording& recording);
json::object summarise(const Recording& recording, const std::vector<Sample>& samples);

}  // namespace deskgate::tools::system
