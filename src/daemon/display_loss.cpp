#include "daemon/display_loss.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/finally.h"
#include "base/rest.h"

namespace deskgate::daemon {
namespace {

gate::Sessions* guarded = nullptr;

// False while a call or a command in the background is still ending.
bool end_all(gate::Sessions& sessions) {
  const auto all = sessions.all();
  for (const auto& session : all)
    session->end({Code::no_display, "The user's display has gone, and deskgate ends with it."});
  return std::ranges::all_of(all, [](const auto& session) { return session->idle_for(Time::max()) > 0s; });
}

void wind_down() {
  if (guarded == nullptr) return;
  const Time deadline = Time::clock::now() + 10s;
  while (!end_all(*guarded) && Time::clock::now() < deadline) rest(10ms);
  // A call's record and its reply follow its end.
  rest(500ms);
  std::fputs("deskgate: The display has gone, so the daemon ends. Start it again on the next one.\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

DisplayLoss::DisplayLoss(gate::Sessions& sessions) {
  guarded = &sessions;
  // Not atexit, before which the statics that calls have made since would be destroyed.
  thread_local const Finally on_exit(wind_down);
}

DisplayLoss::~DisplayLoss() {
  guarded = nullptr;
}

}  // namespace deskgate::daemon
