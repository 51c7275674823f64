#include "gate/caller.h"

#include "base/failure.h"
#include "base/text.h"

namespace deskgate::gate {

void check_name(std::string_view of, std::string_view name) {
  constexpr std::size_t kMostCharacters = 64;
  if (name.size() > kMostCharacters || !is_word(name, "._-")) {
    fail(Code::invalid_params,
         "A {}'s name is 1 to {} of the letters A to Z, digits, dots, dashes and underscores.", of,
         kMostCharacters);
  }
}

}  // namespace deskgate::gate
