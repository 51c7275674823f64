#include "tools/apps/indexes.h"

#include <algorithm>

#include "base/failure.h"

namespace deskgate::apps {

bool Indexes::Known::is(const Line& line) const {
  return role == line.element->role.name && name == line.name && row == line.row;
}

Index Indexes::of(const Line& line, WindowId window, const ReserveIndexes& reserve) {
  const Element& element = *line.element;
  if (const auto given = by_ref_.find(element.ref); given != by_ref_.end()) {
    Known& known = known_.at(given->second);
    if (known.role == element.role.name && known.row == line.row) {
      known.name = line.name;
      known.window = window;
      return given->second;
    }
    known_.erase(given->second);
    by_ref_.erase(given);
  }
  if (known_.size() >= kMostKept) {
    by_ref_.erase(known_.begin()->second.ref);
    known_.erase(known_.begin());
  }
  if (next_ == reserved_end_) {
    // Small blocks keep the numbers short. They grow, since each costs a write to disk.
    const Index count = std::clamp<Index>(static_cast<Index>(known_.size()), 200, 10'000);
    next_ = reserve(count);
    reserved_end_ = next_ + count;
  }
  known_[next_] = {
      .ref = element.ref, .window = window, .role = element.role.name, .name = line.name, .row = line.row};
  return by_ref_[element.ref] = next_++;
}

const Indexes::Known& Indexes::find(Index index) const {
  const auto found = known_.find(index);
  if (found == known_.end()) {
    fail(Code::stale,
         "This session has no element [{}] in this app, or no longer. Read the app with get_state.", index);
  }
  return found->second;
}

void Indexes::follow_edit(const Line& before, const Line& after) {
  if (const auto given = by_ref_.find(after.element->ref); given != by_ref_.end())
    known_.at(given->second).name = after.name;
  const Element* row = after.element->within(Family::item);
  if (before.row == after.row) return;
  (row != nullptr ? row : after.element)->each([&](const Element& element) {
    const auto given = by_ref_.find(element.ref);
    if (given != by_ref_.end() && known_.at(given->second).row == before.row)
      known_.at(given->second).row = after.row;
  });
}

}  // namespace deskgate::apps
