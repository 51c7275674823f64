// Follows a folder's whole tree, and says in which of its folders git may have found something new to run.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/descriptor.h"

namespace deskgate::cli::sandbox {

class Lookout {
 public:
  using Path = std::filesystem::path;

  // Not every write is announced, so each such folder is also due this often.
  static constexpr Duration kRound = 250ms;

  explicit Lookout(Path top);

  // Readable when something has changed.
  int news() const { return events_.get(); }
  // The folders to look at now. The top is one of them.
  std::set<Path> take_due();

 private:
  void follow(const Path& folder, std::set<Path>& due);
  void take_events(std::set<Path>& due);

  const Path top_;
  const Descriptor events_;
  std::map<int, Path> watched_;
  std::set<Path> posts_;
  Time next_round_;
  // Watches have run out or news was lost, so the tree is walked again, in a tenth of the time at most.
  bool blind_ = true;
  Time next_walk_;
};

}  // namespace deskgate::cli::sandbox
