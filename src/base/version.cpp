#include "base/version.h"

namespace deskgate {

std::string_view version() {
  return DESKGATE_VERSION;
}

}  // namespace deskgate
