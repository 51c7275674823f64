#include "gate/rulebook.h"

namespace deskgate::gate {

std::optional<Failure> refusal_by(const Settings& settings) {
  if (!settings.enabled)
    return Failure(Code::disabled, "The user has turned off agents' use of this computer.");
  if (settings.paused)
    return Failure(Code::paused, "The user has paused all agents. Wait until they resume.");
  return std::nullopt;
}

Failure revoked() {
  return {Code::unauthorized, "The user revoked this token."};
}

}  // namespace deskgate::gate
