#include "gate/activity.h"

namespace deskgate::gate {

Activity::Handle Activity::begin(Task task) {
  const std::scoped_lock lock(mutex_);
  changes_.notify();
  return tasks_.insert(tasks_.end(), std::move(task));
}

void Activity::finish(Handle task, Time now) {
  const std::scoped_lock lock(mutex_);
  if (task->app.empty()) {
    tasks_.erase(task);
    return;
  }
  tasks_.remove_if([&](const Task& other) {
    return other.until && (other.session == task->session || other.until <= now);
  });
  task->until = now + kLinger;
}

void Activity::add(Event event) {
  const std::scoped_lock lock(mutex_);
  recent_.push_front(std::move(event));
  if (recent_.size() > kMostRecent) recent_.pop_back();
  changes_.notify();
}

std::vector<Activity::Task> Activity::tasks(Time now) {
  const std::scoped_lock lock(mutex_);
  tasks_.remove_if([&](const Task& task) { return task.until && task.until <= now; });
  return {tasks_.begin(), tasks_.end()};
}

std::vector<Activity::Event> Activity::recent() const {
  const std::scoped_lock lock(mutex_);
  return {recent_.begin(), recent_.end()};
}

}  // namespace deskgate::gate
