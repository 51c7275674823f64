#include "tools/commands/background.h"

#include <algorithm>
#include <set>

#include "base/bytes.h"
#include "base/date.h"
#include "base/failure.h"

namespace deskgate::tools::commands {

// One command, as the gate sees it: a session with one call that is running.
class Background::Presence {
 public:
  Presence(Background& owner, const gate::Caller& caller)
      : owner_(owner),
        session_(owner.sessions_.open(caller)),
        task_(owner.activity_.begin({.session = session_->id(), .title = "Running in the background"})) {}
  Presence(const Presence&) = delete;
  ~Presence() {
    owner_.activity_.finish(task_, owner_.clock_.now());
    owner_.sessions_.close(session_);
  }

  const std::shared_ptr<gate::Session>& session() const { return session_; }

 private:
  Background& owner_;
  const std::shared_ptr<gate::Session> session_;
  const gate::Activity::Handle task_;
};

void Background::check_room() {
  const std::scoped_lock lock(mutex_);
  jobs_.remove_if([](const Job& job) { return job.done.load(); });
  if (jobs_.size() >= kMostRunning) {
    fail(Code::busy, "{} commands already run in the background. End one first.", jobs_.size());
  }
}

void Background::run(const Start& start, const gate::Permit& permit) {
  const std::scoped_lock lock(mutex_);
  check_room();
  drop_old_logs();
  // Before `start` looks at the permit for the last time, so that no Pause falls between the two.
  auto presence = std::make_unique<Presence>(*this, permit.session().caller());
  const auto interrupt = std::make_shared<gate::Interrupt>();
  presence->session()->enter(interrupt, clock_.now());

  const std::filesystem::path log =
      logs_ / fmt::format("{}-{}.log", date_now().time_since_epoch().count(), random_hex(4));
  Work work = start(log);
  presence->session()->set_peer({.process = work.process});
  Job& job = jobs_.emplace_back();
  job.log = log;
  job.thread = std::jthread([&job, interrupt, finish = std::move(work.finish), presence = std::move(presence),
                             stopped = permit.session().stopped()](const std::stop_token& shutdown) {
    const auto end = [&] { interrupt->raise({Code::stopped, "The command was stopped."}); };
    const std::stop_callback on_shutdown(shutdown, end);
    const std::stop_callback on_stop(stopped, end);
    finish(interrupt->token());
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
