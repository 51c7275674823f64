#include "tools/filetools/board.h"

#include <algorithm>

namespace deskgate::tools::filetools {

Board::Run Board::begin(std::string origin, std::string title) {
  const std::scoped_lock lock(mutex_);
  runs_.push_front(
      {.id = ++last_id_, .origin = std::move(origin), .title = std::move(title), .words = "Starting"});
  changes_.notify();
  return runs_.front();
}

void Board::update(const Run& run) {
  const std::scoped_lock lock(mutex_);
  *std::ranges::find(runs_, run.id, &Run::id) = run;
  // A long run that has just ended stays, however many began after it.
  std::size_t ended = 0;
  std::erase_if(runs_, [&](const Run& one) {
    return one.state != State::running && ++ended > kMostEnded && one.id != run.id;
  });
  changes_.notify();
}

std::vector<Board::Run> Board::runs() const {
  const std::scoped_lock lock(mutex_);
  return {runs_.begin(), runs_.end()};
}

}  // namespace deskgate::tools::filetools
