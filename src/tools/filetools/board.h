#pragma once

#include <deque>
#include <filesystem>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/signal.h"

namespace deskgate::tools::filetools {

// The runs that are under way or have just ended, for the user to watch and cancel.
class Board {
 public:
  static constexpr std::size_t kMostEnded = 3;

  enum class State { running, done, failed };

  // Its texts are as they came: show them through `visible`.
  struct Run {
    std::uint64_t id = 0;
    std::string origin;
    std::string title;
    State state = State::running;
    // Its progress, and then its outcome.
    std::string words;
    std::filesystem::path output;
    // Request a stop to cancel it.
    std::stop_source cancel;
  };

  Run begin(std::string origin, std::string title);
  // Replaces the run of that id.
  void update(const Run& run);

  // The newest first.
  std::vector<Run> runs() const;
  Signal& changes() { return changes_; }

 private:
  mutable std::mutex mutex_;
  std::uint64_t last_id_ = 0;
  std::deque<Run> runs_;
  Signal changes_;
};

}  // namespace deskgate::tools::filetools
