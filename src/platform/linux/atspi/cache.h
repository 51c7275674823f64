// All of an app's objects in one call. The app works the answer out anew each time, so it is never stale,
// but it can miss objects.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "platform/linux/atspi/link.h"

namespace deskgate::platform::atspi {

class Cache {
 public:
  struct Item {
    RoleId role = RoleId::invalid;
    States states;
    std::string name;
    std::string description;
    // -1 where the app does not say.
    int child_count = -1;
    // The index and path of each item that calls this one its parent.
    std::vector<std::pair<int, std::string>> claims;
    std::string parent;
    bool has_place = false;
    bool is_listed = false;
  };

  void fetch(Link& link);
  std::size_t size() const { return items_.size(); }
  const Item* find(const Object& object) const;
  // Nothing unless the items account for every child, in a known order.
  std::optional<std::vector<Object>> children(const Item& item) const;

 private:
  std::string owner_;
  std::unordered_map<std::string, Item> items_;
};

}  // namespace deskgate::platform::atspi
