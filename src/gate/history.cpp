#include "gate/history.h"

#include "base/failure.h"

namespace deskgate::gate {

bool try_to_conclude(History& history, std::int64_t id, std::string_view outcome, const json::object& data) {
  try {
    history.conclude(id, outcome, data);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace deskgate::gate
