#pragma once

#include <map>
#include <mutex>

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

  std::mutex mutex_;
  // By inode. Finding a holder takes a look at every descriptor of every process, and checking one takes one.
  std::map<std::uint32_t, Holder> holders_;
};

}  // namespace deskgate::platform::proc
