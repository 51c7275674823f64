#include "mcp/changes.h"

#include <condition_variable>
#include <utility>

#include "base/clock.h"
#include "mcp/versions.h"

namespace deskgate::mcp {
namespace {

constexpr Duration kMostSilence = 25s;

json::object tagged(const json::value& subscription) {
  json::object params;
  if (!subscription.is_null()) params["_meta"].emplace_object()[kSubscriptionKey] = subscription;
  return params;
}

}  // namespace

std::string tools_changed(const json::value& subscription) {
  return request(kToolsChanged, tagged(subscription));
}

bool wants_changes(const Message& listen) {
  return member(member(listen.params, "notifications"), "toolsListChanged") == true;
}

std::string acknowledgment(const Message& listen) {
  json::object params = tagged(listen.id);
  json::object& honoured = params["notifications"].emplace_object();
  if (wants_changes(listen)) honoured["toolsListChanged"] = true;
  return request(kSubscribed, std::move(params));
}

void announce(Signal& changes, std::string_view opening, std::string_view notice, const Send& send,
              const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any told;
  bool changed = false;
  const Signal::Subscription listening = changes.listen([&] {
    const std::scoped_lock lock(mutex);
    changed = true;
    told.notify_all();
  });
  for (std::string_view next = opening; !stop.stop_requested();) {
    send(next);
    std::unique_lock lock(mutex);
    next =
        told.wait_for(lock, stop, kMostSilence, [&] { return std::exchange(changed, false); }) ? notice : "";
  }
}

}  // namespace deskgate::mcp
