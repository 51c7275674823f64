#include "tools/system/shared/watchdog.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/failure.h"
#include "base/text.h"

namespace deskgate::tools::system {
namespace {

struct Job {
  Pulse pulse;
  std::mutex mutex;
  std::condition_variable_any ended;
  bool done = false;
  std::exception_ptr error;

  void run(const std::function<void(Pulse&)>& work) {
    try {
      work(pulse);
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    done = true;
    ended.notify_all();
  }

  bool ends_within(Duration time, const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    return ended.wait_for(lock, stop, time, [&] { return done; });
  }
};

[[noreturn]] void give_up(const std::string& place) {
  fail(Code::unresponsive, "{} does not answer. A network or FUSE mount there may be down.", place);
}

}  // namespace

// A job is gone once its thread gets free.
struct Watchdog::Stragglers {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Job>> jobs;

  bool has(const std::string& place) {
    const std::scoped_lock lock(mutex);
    std::erase_if(jobs, [](const auto& entry) { return entry.second.expired(); });
    return jobs.contains(place);
  }
};

Watchdog::Watchdog(Duration patience) : patience_(patience), stragglers_(std::make_shared<Stragglers>()) {}

void Watchdog::watch(const std::string& place, const Watcher& watcher, std::function<void(Pulse&)> work) {
  constexpr int kLooks = 40;
  if (stragglers_->has(place)) give_up(place);
  const auto job = std::make_shared<Job>();
  std::thread([job, work = std::move(work)] { job->run(work); }).detach();

  std::uint64_t seen = 0;
  for (int stalled = 0; !job->ends_within(patience_ / kLooks, watcher.stop);) {
    const std::uint64_t files = job->pulse.files;
    stalled = std::exchange(seen, files) == files ? stalled + 1 : 0;
    job->pulse.abandoned = watcher.stop.stop_requested() || stalled == kLooks;
    if (stalled == kLooks) {
      const std::scoped_lock lock(stragglers_->mutex);
      stragglers_->jobs[place] = job;
      give_up(place);
    }
    if (job->pulse.abandoned) fail(Code::stopped, "The call was cut short while it read {}.", place);
    if (watcher.progress && stalled == 0) watcher.progress("Measured " + count_of(files, "file"));
  }
  if (job->error) std::rethrow_exception(job->error);
}

}  // namespace deskgate::tools::system
