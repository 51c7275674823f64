#include "base/names.h"

#include "base/text.h"

namespace deskgate {

std::vector<std::string_view> split_names(std::string_view list) {
  std::vector<std::string_view> names;
  for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
    to = list.find(',', from);
    names.push_back(trim(list.substr(from, to - from)));
  }
  return names;
}

}  // namespace deskgate
