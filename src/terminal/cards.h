// Cards on the daemon's own terminal, for `serve --terminal`.
#pragma once

#include <unistd.h>

#include <mutex>
#include <optional>
#include <thread>

#include "base/descriptor.h"
#include "gate/approvals.h"
#include "terminal/password_agent.h"

namespace deskgate::terminal {

// It is the approvals' presenter until it is destroyed or the terminal hangs up.
class Cards : private gate::Presenter {
 public:
  // Throws if `terminal` is none.
  Cards(gate::Approvals& approvals, const Clock& clock, int terminal = STDIN_FILENO);
  ~Cards() override;

 private:
  void present(const std::optional<gate::Card>& card) override;

  void run();
  void follow_front();
  void show(bool unfolded);
  // False once the terminal is gone.
  bool read_keys();
  void take(std::string_view typed);
  void write(std::string_view text) const;

  gate::Approvals& approvals_;
  const Clock& clock_;
  const int terminal_;
  const Descriptor wakeup_;
  std::atomic<bool> ending_ = false;

  std::mutex mutex_;
  std::optional<gate::Card> front_;

  // The rest is the thread's own.
  std::optional<gate::Card> shown_;
  bool answered_ = false;
  // Until then, what is typed is discarded.
  std::optional<Time> guarded_until_;
  std::string typed_;
  std::optional<PasswordAgent> password_agent_;
  std::jthread thread_;
};

}  // namespace deskgate::terminal
