#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace deskgate::tools::commands {

// The commands that go on after their call, each on a thread, with a log file. They end with this object.
class Background {
 public:
  static constexpr std::size_t kMostRunning = 32;
  static constexpr std::size_t kMostOldLogs = 50;

  using Work = std::function<void(const std::stop_token& stop)>;

  explicit Background(std::filesystem::path logs) : logs_(std::move(logs)) {}

  // Throws busy.
  void check_room();
  // `start` gets the path of a new log and returns the work, which is told to stop on `also_stop` too.
  void run(const std::function<Work(const std::filesystem::path& log)>& start,
           const std::stop_token& also_stop);

 private:
  struct Job {
    std::filesystem::path log;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void drop_old_logs() const;

  const std::filesystem::path logs_;
  std::recursive_mutex mutex_;
  std::list<Job> jobs_;
};

}  // namespace deskgate::tools::commands
