// The names of results.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace deskgate::tools::filetools {

// Gives out each name once: "a.jpg", then "a 2.jpg". Letter case does not tell names apart, since on a
// memory stick or another system it does not either.
class Names {
 public:
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  // The last number tried for each name, so that many of one name cost no more than as many different ones.
  std::map<std::string, std::size_t> tried_;
};

// `name` with `ending` in place of its extension, cut where it would be too long for a file system.
std::string with_ending(const std::string& name, std::string_view ending);

}  // namespace deskgate::tools::filetools
