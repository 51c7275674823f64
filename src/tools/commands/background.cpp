#include "tools/commands/background.h"

#include <algorithm>
#include <set>

#include "base/bytes.h"
#include "base/date.h"
#include "base/failure.h"

namespace deskgate::tools::commands {

void Background::check_room() {
  const std::scoped_lock lock(mutex_);
  jobs_.remove_if([](const Job& job) { return job.done.load(); });
  if (jobs_.size() >= kMostRunning) {
    fail(Code::busy, "{} commands already run in the background. End one first.", jobs_.size());
  }
}

void Background::run(const std::function<Work(const std::filesystem::path& log)>& start,
                     const std::stop_token& also_stop) {
  const std::scoped_lock lock(mutex_);
  check_room();
  drop_old_logs();
  const std::filesystem::path log =
      logs_ / fmt::format("{}-{}.log", date_now().time_since_epoch().count(), random_hex(4));
  Work work = start(log);
  Job& job = jobs_.emplace_back();
  job.log = log;
  job.thread = std::jthread([&job, work = std::move(work), also_stop](const std::stop_token& own_stop) {
    std::stop_source either;
    const auto forward = [&] { either.request_stop(); };
    const std::stop_callback on_own(own_stop, forward);
    const std::stop_callback on_other(also_stop, forward);
    work(either.get_token());
    job.done = true;
  });
}

// Their names start with the time, so they sort by age.
void Background::drop_old_logs() const {
  std::error_code absent;
  std::set<std::filesystem::path> old;
  for (const auto& entry : std::filesystem::directory_iterator(logs_, absent)) old.insert(entry.path());
  for (const Job& job : jobs_) old.erase(job.log);
  for (; old.size() > kMostOldLogs; old.erase(old.begin())) std::filesystem::remove(*old.begin(), absent);
}

}  // namespace deskgate::tools::commands
