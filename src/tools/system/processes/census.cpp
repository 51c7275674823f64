#include "tools/system/processes/census.h"

#include <algorithm>
#include <map>
#include <utility>

namespace deskgate::tools::system {

Census::Census(Processes& processes) : taken_(processes.uptime()) {
  for (Process& process : processes.list()) members_.push_back({std::move(process)});
}

void Census::compare_with(const Census& earlier) {
  constexpr double kShortestLife = 0.25;
  window_ = taken_ - earlier.taken_;
  for (Member& member : members_) {
    const Member* before = earlier.find(member.pid);
    member.cores = before != nullptr && before->started == member.started
                       ? (member.cpu_seconds - before->cpu_seconds) / window_
                       : member.cpu_seconds / std::max(taken_ - member.started, kShortestLife);
  }
}

const Census::Member* Census::find(std::int64_t pid) const {
  const auto found = std::ranges::lower_bound(members_, pid, {}, &Process::pid);
  return found != members_.end() && found->pid == pid ? &*found : nullptr;
}

// A list is not made in one instant, so a pid in it may have been used again: a parent is the older one.
const Census::Member* Census::parent_of(const Process& process) const {
  const Member* parent = find(process.parent);
  return parent != nullptr && parent->started <= process.started ? parent : nullptr;
}

std::vector<const Census::Member*> Census::tree_of(const Member& root,
                                                   const std::function<bool(const Member&)>& keep) const {
  std::map<const Member*, std::vector<const Member*>> children;
  for (const Member& member : members_) children[parent_of(member)].push_back(&member);
  std::vector<const Member*> tree;
  for (std::vector<const Member*> due{&root}; !due.empty();) {
    tree.push_back(due.back());
    due.pop_back();
    const std::vector<const Member*>& below = children[tree.back()];
    std::copy_if(below.rbegin(), below.rend(), std::back_inserter(due),
                 [&](const Member* child) { return !keep || keep(*child); });
  }
  return tree;
}

Meter::Meter(Processes& processes, Pace pace, std::function<bool()> wanted)
    : processes_(processes),
      pace_(pace),
      refresher_(
          [this, wanted = std::move(wanted)](const std::stop_token& stop) { keep_fresh(wanted, stop); }) {}

Census Meter::measure() {
  const double asked = processes_.uptime();
  const std::scoped_lock lock(mutex_);
  // Those who waited for the lock share one census, so a crowd of them holds nobody up for long.
  if (latest_ && latest_->taken() > asked) return *latest_;
  const auto age = [&](const Census& census) { return processes_.uptime() - census.taken(); };
  if (!newer_ || age(*newer_) > 2 * in_seconds(pace_.refresh)) {
    newer_.emplace(processes_);
    older_.reset();
    rest(pace_.shortest_window);
  }
  const bool moves_on = !older_ || age(*newer_) >= in_seconds(pace_.shortest_window);
  latest_.emplace(processes_);
  if (moves_on) older_ = std::exchange(newer_, latest_);
  latest_->compare_with(*older_);
  return *latest_;
}

void Meter::wake() {
  const std::scoped_lock lock(waking_);
  awake_ = true;
  woken_.notify_all();
}

void Meter::keep_fresh(const std::function<bool()>& wanted, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(waking_);
    woken_.wait(lock, stop, [&] { return std::exchange(awake_, false); });
    lock.unlock();
    while (!stop.stop_requested() && wanted()) {
      measure();
      rest(pace_.refresh, stop);
    }
  }
}

double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace deskgate::tools::system
