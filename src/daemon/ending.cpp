#include "daemon/ending.h"

#include <csignal>

#include "cli/install/installation.h"
#include "cli/install/programs.h"

namespace deskgate::daemon {

void Ending::quit() {
  if (wish_.exchange(Wish::quit) == Wish::none) wait_for_the_moment();
}

void Ending::restart() {
  using namespace cli::install;
  const auto [starts, said] = Errand{{Installation::own().newest("deskgated"), "--check"}}.attempt();
  if (!starts) fail(Code::failed, "The daemon keeps running, since it could not start again. {}", said);
  if (Wish none = Wish::none; wish_.compare_exchange_strong(none, Wish::restart)) wait_for_the_moment();
}

void Ending::wait_for_the_moment() {
  waiter_ = std::jthread([this](const std::stop_token& stop) {
    // The first wait lets the answer reach whoever asked.
    do {
      std::this_thread::sleep_for(200ms);
      if (stop.stop_requested()) return;
    } while (wish_ == Wish::restart && !is_idle());
    has_come_ = true;
    std::raise(SIGTERM);
  });
}

bool Ending::is_idle() const {
  return core_.approvals.clear() &&
         std::ranges::all_of(core_.controls.overview().sessions,
                             [](const gate::Overview::Live& session) { return session.doing.empty(); });
}

}  // namespace deskgate::daemon
