#include "api/catalog.h"

#include "api/built_in.h"

namespace deskgate::api {

std::vector<Spec> catalog() {
  return std::apply([]<class... Args>(const Args&... /*tools*/) { return std::vector{spec_of<Args>()...}; },
                    BuiltIn());
}

}  // namespace deskgate::api
