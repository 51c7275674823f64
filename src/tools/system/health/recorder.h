#pragma once

#include <atomic>

#include "gate/history.h"
#include "gate/toolbox.h"
#include "tools/system/health/recording.h"
#include "tools/system/health/sensors.h"
#include "tools/system/processes/census.h"

namespace deskgate::tools::system {

// Makes one recording at a time. Safe on any thread.
class Recorder {
 public:
  static constexpr std::size_t kMostKept = 50;

  struct Parts {
    Sensors& sensors;
    Processes& processes;
    Recordings& recordings;
    gate::History& history;
    // The shortest time between samples.
    Duration interval = 2s;
  };

  // Marks what the last daemon left running as interrupted.
  explicit Recorder(const Parts& parts);

  // Returns the id. `withdrawn` ends it early. Throws busy.
  std::int64_t start(const std::string& origin, std::int64_t seconds, const std::stop_token& withdrawn = {});
  // Returns once that recording is over.
  void stop(std::int64_t id);
  // Throws busy if it is running.
  void erase(std::int64_t id);

  std::optional<std::int64_t> running() const;
  void require_idle() const;
  std::vector<Recording> list() const { return parts_.recordings.list(); }
  std::vector<Sample> samples(std::int64_t id) const { return parts_.recordings.samples(id); }
  // Throws not_found.
  json::object summary(std::int64_t id) const;
  Duration interval_for(std::int64_t seconds) const;

 private:
  Course record(const Recording& recording, const std::stop_token& stop) const;

  const Parts parts_;
  std::mutex mutex_;
  // 0 while none is.
  std::atomic<std::int64_t> running_ = 0;
  // Tells a stop that was asked for from the daemon's end.
  std::atomic<bool> asked_to_stop_ = false;
  std::jthread thread_;
};

// get_recording, start_recording and stop_recording.
void add_recording_tools(gate::Toolbox& toolbox, Recorder& recorder);

}  // namespace deskgate::tools::system
