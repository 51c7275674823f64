#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/clock.h"
#include "platform/linux/proc/processes.h"

namespace deskgate::platform::proc {

class Sockets : public system::Sockets {
 public:
  std::vector<system::Listener> listeners() override;

 private:
  struct Holder {
    system::Pid pid = 0;
    // Its link under /proc/PID/fd.
    std::string link;
  };

  void search(std::set<std::uint32_t> wanted);

  std::mutex mutex_;
  // By inode. Finding a holder takes a look at every descriptor of every process, and checking one takes one.
  std::map<std::uint32_t, Holder> holders_;
  // Those that the last search could not place, as when a process is closed to inspection. They alone start
  // no new search for a while.
  std::set<std::uint32_t> unplaced_;
  Time searched_;
};

}  // namespace deskgate::platform::proc
