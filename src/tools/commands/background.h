#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "gate/activity.h"
#include "gate/plan.h"
#include "gate/sessions.h"

namespace deskgate::tools::commands {

// The commands that go on after their call, each on a thread, with a log file. They end with this object.
// Each has a session of its own, so the user sees it and can stop it after its agent has gone, and Pause all
// and a revoked token end it as they end a call.
class Background {
 public:
  static constexpr std::size_t kMostRunning = 32;
  static constexpr std::size_t kMostOldLogs = 50;

  struct Work {
    // What the list of sessions has as its process.
    std::string process;
    std::function<void(const std::stop_token& stop)> finish;
  };
  // Gets the path of a new log.
  using Start = std::function<Work(const std::filesystem::path& log)>;

  Background(std::filesystem::path logs, const Clock& clock, gate::Sessions& sessions,
             gate::Activity& activity)
      : logs_(std::move(logs)), clock_(clock), sessions_(sessions), activity_(activity) {}

  // Throws busy.
  void check_room();
  // Stop on the session that started it ends it too.
  void run(const Start& start, const gate::Permit& permit);

 private:
  class Presence;
  struct Job {
    std::filesystem::path log;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void drop_old_logs() const;

  const std::filesystem::path logs_;
  const Clock& clock_;
  gate::Sessions& sessions_;
  gate::Activity& activity_;
  std::recursive_mutex mutex_;
  std::list<Job> jobs_;
};

}  // namespace deskgate::tools::commands
