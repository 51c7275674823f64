// All processes at one moment, with what each has used since an earlier one.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/rest.h"
#include "tools/system/processes/ports.h"

namespace deskgate::tools::system {

class Census {
 public:
  struct Member : Process {
    // 1 is one core, kept busy.
    double cores = 0;
  };

  explicit Census(Processes& processes);
  // Sets each member's `cores`.
  void compare_with(const Census& earlier);

  const std::vector<Member>& members() const { return members_; }
  const Member* find(std::int64_t pid) const;
  // Null for the first process, and for one whose parent has just gone.
  const Member* parent_of(const Process& process) const;
  // The process and its descendants, each after its parent. `keep` can refuse a descendant with all below it.
  std::vector<const Member*> tree_of(const Member& root,
                                     const std::function<bool(const Member&)>& keep = {}) const;

  double taken() const { return taken_; }
  // The seconds over which `cores` was measured.
  double window() const { return window_; }

 private:
  double taken_;
  double window_ = 0;
  std::vector<Member> members_;
};

// The use of the CPU is a difference between two censuses. This keeps an earlier one at hand, so that a read
// need not wait for a second.
class Meter {
 public:
  struct Pace {
    // Over less, the kernel's ticks are too coarse.
    Duration shortest_window = 250ms;
    Duration refresh = 10s;
  };

  // It refreshes its census only while `wanted`, and sleeps otherwise until `wake`.
  Meter(Processes& processes, Pace pace, std::function<bool()> wanted);

  Census measure();
  // It may be wanted now. Returns at once.
  void wake();

 private:
  void keep_fresh(const std::function<bool()>& wanted, const std::stop_token& stop);

  Processes& processes_;
  const Pace pace_;
  std::mutex mutex_;
  std::optional<Census> older_;
  std::optional<Census> newer_;
  std::optional<Census> latest_;
  std::mutex waking_;
  std::condition_variable_any woken_;
  bool awake_ = true;
  std::jthread refresher_;
};

double in_seconds(Duration duration);

}  // namespace deskgate::tools::system
