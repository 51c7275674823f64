#include "tools/apps/tools.h"

#include <fmt/ranges.h>

#include <boost/mp11/algorithm.hpp>
#include <set>

#include "base/text.h"
#include "tools/apps/actions.h"
#include "tools/apps/consent.h"
#include "tools/apps/offered.h"
#include "tools/apps/report.h"
#include "tools/apps/screenshot.h"
#include "tools/apps/starting.h"

namespace deskgate::apps {
namespace {

api::Result list_apps(const Desktop& desktop, bool installed) {
  const std::vector<std::string> denied = desktop.deny_apps();
  json::array apps;
  std::set<std::string> running;
  for (const App& app : running_apps(desktop)) {
    if (never_offered(app.identity, denied)) continue;
    apps.push_back(
        {{"id", app.identity.id}, {"name", app.identity.name}, {"pid", app.pids.front()}, {"running", true}});
    running.insert(app.identity.id);
  }
  for (const Launcher& launcher : installed ? desktop.programs.launchers() : std::vector<Launcher>()) {
    if (running.contains(launcher.id) || never_offered(as_launched(launcher), denied)) continue;
    apps.push_back({{"id", launcher.id}, {"name", launcher.name}, {"pid", nullptr}, {"running", false}});
  }
  return api::Result::of({{"apps", std::move(apps)}});
}

WindowId window_titled(const std::vector<Window>& windows, const std::string& title) {
  std::vector<const Window*> matches;
  std::vector<std::string> titles;
  for (const Window& window : windows) {
    if (window.popup) continue;
    if (window.title == title) return window.id;
    if (fold(window.title).find(fold(title)) != std::string::npos) matches.push_back(&window);
    titles.push_back(quote(shorten(window.title, 100)));
  }
  if (matches.size() == 1) return matches.front()->id;
  fail(matches.empty() ? Code::not_found : Code::invalid_params,
       "{} windows have that in their title. The app has: {}.", matches.size(),
       shorten(fmt::to_string(fmt::join(titles, ", ")), 2000));
}

api::Result get_state(Visit& visit, const api::GetState& request) {
  std::optional<Indexes::Known> root;
  if (request.root) root = visit.remember([&](Memory& memory) { return memory.indexes.find(*request.root); });
  const std::vector<Window> windows = visit.windows();
  visit.work_in(root             ? root->window
                : request.window ? window_titled(windows, *request.window)
                                 : front_window(windows).id,
                windows);

  const bool wants_text = request.capture != "image";
  const Reach for_text = request.all || request.query || root ? Reach::everything : Reach::on_screen;
  const std::shared_ptr<Scene> scene = visit.look(wants_text ? for_text : Reach::terminals, windows);
  if (request.query) scene->ask_for_cell(*request.query);
  if (root && wants_text) {
    const Line* line = scene->line_of(root->ref);
    if (line == nullptr || line->row != root->row)
      fail(Code::stale, "Element [{}] is gone. Read the app without root.", *request.root);
  }
  api::Result result = request.capture == "text" ? api::Result() : screenshot(visit, *scene);
  const std::string text = wants_text ? report(visit.desktop(), visit.app(), visit.memory(), *scene, request,
                                               root ? root->ref : "")
                                      : heading(visit.app(), *scene);
  result.text = trim(fmt::format("{}\n{}", trim(text), result.text));
  return result;
}

class Planner {
 public:
  Planner(const Desktop& desktop, Seat& seat) : desktop_(desktop), seat_(seat) {}

  gate::Plan operator()(const api::ListApps& request, gate::Inquiry& /*inquiry*/) const {
    return {.run = [&desktop = desktop_, request](const gate::Permit&) {
      return list_apps(desktop, request.installed);
    }};
  }

  gate::Plan operator()(const api::StartApp& request, gate::Inquiry& inquiry) const {
    return plan_start(desktop_, seat_, request, inquiry);
  }

  gate::Plan operator()(const api::GetState& request, gate::Inquiry& inquiry) const {
    gate::Plan plan = visit(find(request.app, inquiry), inquiry,
                            [request](Visit& visit) { return get_state(visit, request); });
    plan.notice.details.push_back(
        {request.capture == "text" ? "Read what its window shows" : "Take a screenshot of its window"});
    return plan;
  }

  template <class Step>
  gate::Plan operator()(api::InApp<Step> request, gate::Inquiry& inquiry) const {
    return (*this)(api::Batch{.app = std::move(request.app), .actions = {std::move(request.step)}}, inquiry);
  }

  gate::Plan operator()(const api::Batch& request, gate::Inquiry& inquiry) const {
    const App app = find(request.app, inquiry);
    gate::Plan plan = visit(
        app, inquiry, [actions = request.actions](Visit& visit) { return perform_all(visit, actions); });
    Memory& memory = inquiry.session.keep<Memories>().of(app.identity.id);
    check_actions(desktop_, memory, request.actions);
    for (const api::Action& action : request.actions)
      plan.notice.details.push_back({describe(memory, action)});
    std::set<std::string_view> tools;
    for (const api::Action& action : request.actions) tools.insert(tool_of(action));
    plan.also_tools.assign(tools.begin(), tools.end());
    plan.audit = summarize(request.actions);
    return plan;
  }

 private:
  App find(const std::string& name, gate::Inquiry& inquiry) const {
    inquiry.target = name;
    return find_app(desktop_, name);
  }

  gate::Plan visit(const App& app, gate::Inquiry& inquiry, std::function<api::Result(Visit&)> work) const {
    gate::Plan plan = plan_for(desktop_, app.identity, inquiry);
    plan.recheck = [&desktop = desktop_, app] {
      const std::optional<Identity> now = desktop.programs.identify(app.pids.front());
      if (!now || now->source != app.identity.source)
        fail(Code::stale, "{} ended while the card was open.", app.identity.name);
      require_offered(desktop, *now);
    };
    plan.run = [*this, app, work = std::move(work)](const gate::Permit& permit) {
      Visit visit(desktop_, seat_, app, permit);
      return work(visit);
    };
    return plan;
  }

  const Desktop& desktop_;
  Seat& seat_;
};

}  // namespace

void add_tools(gate::Toolbox& toolbox, const Desktop& desktop, Seat& seat) {
  const Planner planner(desktop, seat);
  toolbox.add<api::ListApps>(planner);
  toolbox.add<api::StartApp>(planner);
  toolbox.add<api::GetState>(planner);
  boost::mp11::mp_for_each<api::Action>(
      [&]<class Step>(const Step&) { toolbox.add<api::InApp<Step>>(planner); });
  toolbox.add<api::Batch>(planner);
}

}  // namespace deskgate::apps
