#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "base/names.h"

namespace deskgate {

DESKGATE_ENUM(Code, invalid_params, unauthorized, denied, expired, blocked, paused, stopped, disabled, busy,
              no_display, not_found, stale, unresponsive, user_active, timeout, unsupported, failed);

// How much of a failed call happened anyway.
DESKGATE_ENUM(Effect, none, partial, unknown);

// The one exception type. Its message names the cause and says what to try next.
class Failure : public std::runtime_error {
 public:
  Failure(Code code, const std::string& message, Effect effect = Effect::none)
      : std::runtime_error(message), code_(code), effect_(effect) {}

  Code code() const { return code_; }
  Effect effect() const { return effect_; }

 private:
  Code code_;
  Effect effect_;
};

// Throws a failure that had no effect.
template <class... Args>
[[noreturn]] void fail(Code code, fmt::format_string<Args...> message, Args&&... args) {
  throw Failure(code, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace deskgate
