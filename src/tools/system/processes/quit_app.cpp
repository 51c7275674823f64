#include <fmt/ranges.h>

#include "api/system.h"
#include "base/text.h"
#include "tools/apps/offered.h"
#include "tools/system/processes/off_limits.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

class Quitting {
 public:
  Quitting(const Machine& machine, const std::string& name) : machine_(machine) {
    refuse_if_barred({.id = name, .name = name, .program = name});
    // Says so if there is no display.
    machine.windowed.windows().list();
    const Census census(machine.processes);
    AppsByPid matches = machine.windowed.apps(census);
    std::erase_if(matches, [&](const auto& app) {
      return !apps::goes_by(app.second, name) && std::to_string(app.first) != name;
    });
    std::set<std::string> ids;
    for (const auto& [pid, app] : matches) ids.insert(app.id);
    if (ids.size() > 1 && !ids.contains(name))
      fail(Code::invalid_params, "`{}` could be any of: {}. Name one of them.", name, fmt::join(ids, ", "));

    for (const auto& [pid, app] : matches) {
      std::unique_ptr<HeldProcess> held = machine.processes.hold(*census.find(pid));
      if (!held || (ids.size() > 1 && app.id != name)) continue;
      refuse_if_barred(app);
      app_ = app;
      processes_[pid] = std::move(held);
    }
    if (processes_.empty())
      fail(Code::not_found, "No app with a window is called `{}`. See list_processes.", name);
  }

  const std::string& id() const { return app_.id; }

  gate::Notice notice() const {
    gate::Notice notice{.title = "Quit " + app_.name,
                        .target = app_.id,
                        .icon = app_.icon,
                        .note =
                            "Its windows are closed, as by their close buttons. It may ask you to save "
                            "first. It is never killed."};
    for (const apps::Window& window : windows())
      notice.details.push_back({fmt::format("{}  (pid {})", window.title, window.pid)});
    if (apps::never_offered(app_, {}) == "a terminal")
      notice.warnings.emplace_back("Whatever runs in this terminal ends with it.");
    return notice;
  }

  void recheck() const {
    if (has_ended()) fail(Code::stale, "{} quit while the card was open.", app_.name);
  }

  api::Result run(const gate::Permit& permit) const {
    const std::vector<apps::Window> before = windows();
    const Deed deed(machine_.history, permit,
                    {.tool = std::string(api::QuitApp::about.name),
                     .title = "Asked " + app_.name + " to quit",
                     .target = app_.id});
    // Closing a dialog would answer it.
    for (const apps::Window& window : before) {
      if (window.owner == 0 && !window.modal) machine_.windowed.windows().close(window.id);
    }
    const auto is_question = [&](const apps::Window& window) {
      return window.modal || std::ranges::count(before, window.id, &apps::Window::id) == 0;
    };
    const auto deadline = std::chrono::steady_clock::now() + machine_.grace;
    while (!has_ended() && std::chrono::steady_clock::now() < deadline &&
           std::ranges::none_of(windows(), is_question) && rest(20ms, permit.stop())) {
    }

    const std::vector<apps::Window> left = windows();
    const bool quit = has_ended();
    const bool asking = std::ranges::any_of(left, is_question);
    std::string_view outcome = left.empty() ? "Its windows closed, but it keeps running"
                                            : "It is still open, and may be busy or asking the user";
    if (asking) outcome = "It stayed to ask the user something, most likely about saving";
    if (quit) outcome = "It quit";
    deed.conclude(outcome);
    return api::Result::of({{"app", shown(app_.id)},
                            {"quit", quit},
                            {"asking", asking},
                            {"windows_open", left.size()},
                            {"outcome", outcome}});
  }

 private:
  void refuse_if_barred(const apps::Identity& app) const {
    const auto is_it = [&](const std::string& name) { return apps::goes_by(app, name); };
    if (is_vital(app))
      fail(Code::blocked, "{} is {}, which agents cannot quit.", app.name, *apps::never_offered(app, {}));
    if (std::ranges::any_of(machine_.deny_apps(), is_it))
      fail(Code::blocked, "{} is on the user's deny_apps list.", app.name);
  }

  bool has_ended() const {
    return std::ranges::all_of(processes_, [](const auto& process) { return process.second->has_ended(); });
  }

  std::vector<apps::Window> windows() const {
    std::vector<apps::Window> own = machine_.windowed.windows().list();
    std::erase_if(own, [&](const apps::Window& window) {
      return window.popup || window.shell || !processes_.contains(window.pid) ||
             processes_.at(window.pid)->has_ended();
    });
    return own;
  }

  const Machine& machine_;
  apps::Identity app_;
  std::map<Pid, std::unique_ptr<HeldProcess>> processes_;
};

}  // namespace

void add_quit_app(gate::Toolbox& toolbox, const Machine& machine) {
  toolbox.add<api::QuitApp>([&machine](const api::QuitApp& args, gate::Inquiry& inquiry) {
    inquiry.target = args.app;
    const auto quitting = std::make_shared<const Quitting>(machine, args.app);
    inquiry.target = quitting->id();
    return gate::Plan{.notice = quitting->notice(),
                      .recheck = [quitting] { quitting->recheck(); },
                      .run = [quitting](gate::Permit permit) { return quitting->run(permit); }};
  });
}

}  // namespace deskgate::tools::system
