#include "gate/plan.h"

#include "base/rest.h"

namespace deskgate::gate {

void Permit::sleep(Duration duration) const {
  rest(duration, stop());
  check();
}

void Permit::progress(std::string_view message, Amount amount) const {
  if (progress_) progress_(message, amount);
}

void Permit::wait_for_cards() const {
  approvals_.wait_until_clear(stop());
  check();
}

}  // namespace deskgate::gate
