#include "gate/refusals.h"

#include "base/text.h"

namespace deskgate::gate {

Refusals::~Refusals() {
  for (auto& [kind, tally] : tallies_) {
    if (tally.unwritten > 0) write(tally);
  }
}

void Refusals::note(const Refusal& refusal) {
  const std::scoped_lock lock(mutex_);
  Tally& tally = tallies_[{std::string(refusal.way_in), refusal.why.code()}];
  ++tally.unwritten;
  tally.line = {{"caller", refusal.caller.empty() ? "Unknown" : refusal.caller},
                {"session", ""},
                {"tool", "refused request"},
                {"target", refusal.way_in},
                {"decision", name_of(Decision::refuse)},
                {"rule", shorten(refusal.why.what(), 200)},
                {"outcome", name_of(refusal.why.code())}};
  const Time now = clock_.now();
  if (tally.paid_until > now + (kBurst - 1) * kInterval) return;
  tally.paid_until = std::max(tally.paid_until, now) + kInterval;
  write(tally);
}

void Refusals::write(Tally& tally) try {
  tally.line["details"] = {{"requests", tally.unwritten}};
  log_.write(tally.line);
  tally.unwritten = 0;
} catch (const std::exception&) {
  // The request is refused either way, and the next line counts it.
  return;
}

}  // namespace deskgate::gate
