// The daemon issues sessions. A caller never chooses one.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/signal.h"
#include "gate/session.h"

namespace deskgate::gate {

class Sessions {
 public:
  static constexpr Duration kIdleLimit = 30min;

  explicit Sessions(const Clock& clock) : clock_(clock) {}

  // A session that lasts until `close`: for one `deskgate mcp`, or one connection with no token.
  std::shared_ptr<Session> open(const Caller& caller);
  void close(const std::shared_ptr<Session>& session);
  // Null unless that caller opened it.
  std::shared_ptr<Session> find(const Caller& caller, std::string_view id);

  // The one session that a token has for plain HTTP, until it has been idle too long.
  std::shared_ptr<Session> of_token(const Caller& caller);

  std::vector<std::shared_ptr<Session>> all();
  // A session was opened or closed.
  Signal& changes() { return changes_; }

 private:
  void drop_idle();

  const Clock& clock_;
  Signal changes_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Session>, std::less<>> opened_;
  std::map<CallerId, std::shared_ptr<Session>> of_tokens_;
};

}  // namespace deskgate::gate
