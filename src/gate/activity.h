// What agents are doing and have just done, for the user to watch.
#pragma once

#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/date.h"
#include "base/signal.h"

namespace deskgate::gate {

class Activity {
 public:
  static constexpr std::size_t kMostRecent = 100;
  // A call to an app takes milliseconds. The user needs longer to read of it and reach Stop.
  static constexpr Duration kLinger = 5s;

  // A call that has passed the gate.
  struct Task {
    std::string session;
    std::string title;
    // The name of the app that it reads or operates, if any.
    std::string app;
    // Set once it is over and only lingers.
    std::optional<Time> until;
  };

  // A call that is over, as the audit log has it.
  struct Event {
    Date time;
    std::string caller;
    std::string tool;
    std::string target;
    std::string decision;
    // "ok", or an error's code.
    std::string outcome;
  };

  using Handle = std::list<Task>::iterator;
  Handle begin(Task task);
  void finish(Handle task, Time now);
  void add(Event event);

  // The oldest first.
  std::vector<Task> tasks(Time now);
  // The newest first.
  std::vector<Event> recent() const;
  Signal& changes() { return changes_; }

 private:
  mutable std::mutex mutex_;
  std::list<Task> tasks_;
  std::deque<Event> recent_;
  Signal changes_;
};

}  // namespace deskgate::gate
