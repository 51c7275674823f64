#include <ranges>

#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

Row session_row(gate::Controls& controls, const gate::Overview::Live& session) {
  const std::string client =
      session.client.empty() ? "" : "Reported client (not verified): " + session.client;
  const std::string doing = session.app.empty() ? session.doing : "Using " + session.app;
  return {.key = session.id,
          .title = session.caller,
          .subtitle = session.process + (session.process.empty() || client.empty() ? "" : "\n") + client,
          .status = doing.empty() ? "Idle" : doing,
          .controls = {{"Stop", [&controls, id = session.id] { controls.stop(id); }}}};
}

Row event_row(const gate::Activity::Event& event) {
  const bool done = event.outcome == "ok";
  return {.title = event.target.empty() ? event.tool : event.target,
          .subtitle = dotted({event.caller, event.target.empty() ? "" : event.tool}),
          .aside = when(event.time),
          .status = done ? "Done" : in_words(event.outcome),
          .status_warns = !done};
}

}  // namespace

Refresh activity_page(Page& page) {
  Section* sessions = page.add_section({.heading = "Sessions", .when_empty = "No agent is connected."});
  Section* recent =
      page.add_section({.heading = "Recent activity", .when_empty = "No calls since deskgate started."});
  return [=, &controls = page.context.controls](const gate::Overview& overview) {
    constexpr std::size_t kMostShown = 25;
    std::vector<Row> live;
    live.reserve(overview.sessions.size());
    for (const auto& session : overview.sessions) live.push_back(session_row(controls, session));
    sessions->set(std::move(live));
    std::vector<Row> past;
    for (const auto& event : overview.recent | std::views::take(kMostShown)) past.push_back(event_row(event));
    recent->set(std::move(past));
  };
}

}  // namespace deskgate::ui
