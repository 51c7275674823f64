// The numbers by which one session names elements. A number is never given to another element.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "tools/apps/desktop.h"
#include "tools/apps/outline.h"

namespace deskgate::apps {

using Index = std::int64_t;

class Indexes {
 public:
  // Past this, the oldest are forgotten, and using one fails as stale.
  static constexpr std::size_t kMostKept = 200'000;

  // An element as the session last saw it.
  struct Known {
    std::string ref;
    WindowId window = 0;
    std::string_view role;
    std::string name;
    std::size_t row = 0;

    // Whether `line`, which has this ref, is still that element, with the same name.
    bool is(const Line& line) const;
  };

  // The element keeps its index through a change of name, but not when its row shows other content.
  Index of(const Line& line, WindowId window, const ReserveIndexes& reserve);
  // Throws stale.
  const Known& find(Index index) const;
  // The session's own edit made `before` into `after`. It is still the same element, in the same row.
  void follow_edit(const Line& before, const Line& after);

 private:
  std::map<Index, Known> known_;
  std::unordered_map<std::string, Index> by_ref_;
  Index next_ = 0;
  Index reserved_end_ = 0;
};

}  // namespace deskgate::apps
