#include "gate/plan.h"

namespace deskgate::gate {

void Permit::sleep(Duration duration) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop(), duration, [] { return false; });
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
