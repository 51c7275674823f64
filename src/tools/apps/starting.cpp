#include "tools/apps/starting.h"

#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "base/text.h"
#include "tools/apps/consent.h"
#include "tools/apps/report.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {
namespace {

constexpr Duration kMostWaitForWindow = 60s;
constexpr Duration kMostWaitForTree = 2s;
// An app that already runs may just raise the window that it has.
constexpr Duration kWaitForAnotherWindow = 3s;

struct File {
  std::string path;
  dev_t device;
  ino_t inode;

  bool operator==(const File&) const = default;
};

std::vector<File> resolve(const std::vector<std::string>& paths, Code if_missing) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    if (!path.starts_with('/'))
      fail(Code::invalid_params, "`{}` is not an absolute path.", shorten(path, 200));
    std::error_code error;
    const std::string real = std::filesystem::canonical(path, error);
    struct stat status {};
    if (error || ::stat(real.c_str(), &status) != 0)
      fail(if_missing, "`{}` cannot be opened: {}.", shorten(path, 200), error.message());
    files.push_back({real, status.st_dev, status.st_ino});
  }
  return files;
}

std::optional<App> running(const Desktop& desktop, const Identity& identity) {
  for (App& app : running_apps(desktop)) {
    if (app.identity.id == identity.id) return std::move(app);
  }
  return std::nullopt;
}

// Splash screens have no title.
std::set<std::string> titled_windows(const Desktop& desktop, const std::optional<App>& app) {
  std::set<std::string> windows;
  for (const Window& window :
       app ? windows_of(desktop, *app, desktop.windows.list()) : std::vector<Window>()) {
    if (!window.popup && !window.title.empty()) windows.insert(fmt::format("{} {}", window.id, window.title));
  }
  return windows;
}

App launch(const Desktop& desktop, const Launcher& launcher, const std::vector<std::string>& files,
           const gate::Permit& permit) {
  std::optional<App> app = running(desktop, launcher.app);
  if (app && files.empty() && launcher.id == launcher.app.id) return *app;
  const std::set<std::string> before = titled_windows(desktop, app);
  const std::shared_future<int> exit = desktop.programs.launch(launcher, files);
  try {
    for (const Time start = desktop.clock.now(); desktop.clock.now() - start < kMostWaitForWindow;
         permit.sleep(20ms)) {
      app = running(desktop, launcher.app);
      const std::set<std::string> now = titled_windows(desktop, app);
      if (!now.empty() && (now != before || desktop.clock.now() - start > kWaitForAnotherWindow)) return *app;
      // A launcher that hands over to another process ends well.
      if (now.empty() && exit.wait_for(0s) == std::future_status::ready && exit.get() != 0)
        fail(Code::failed, "{} ended with status {} before it showed a window.", launcher.name, exit.get());
    }
    fail(Code::timeout, "{} was started, but showed no window in a minute. See list_apps.", launcher.name);
  } catch (const Failure& failure) {
    throw Failure(failure.code(), failure.what(), Effect::partial);
  }
}

api::Result first_look(const Desktop& desktop, Seat& seat, const App& app, const gate::Permit& permit) {
  Visit visit(desktop, seat, app, permit);
  visit.eventually(kMostWaitForTree, [&] {
    const std::shared_ptr<Scene> scene = visit.settle();
    return scene && !scene->lines.empty();
  });
  const std::shared_ptr<Scene> scene = visit.settle();
  return {.text = scene ? report(desktop, app, visit.memory(), *scene, {})
                        : "Started. The app is busy. Read it with get_state."};
}

}  // namespace

gate::Plan plan_start(const Desktop& desktop, Seat& seat, const api::StartApp& request,
                      gate::Inquiry& inquiry) {
  inquiry.target = request.app;
  const Launcher launcher = find_launcher(desktop, request.app);
  require_offered(desktop, as_launched(launcher));
  gate::Plan plan = plan_for(desktop, launcher.app, inquiry);
  const std::vector<File> files = resolve(request.files, Code::not_found);
  if (!files.empty() && !launcher.takes_files)
    fail(Code::unsupported, "{} does not open files when it starts.", launcher.name);

  std::vector<std::string> paths;
  for (const File& file : files) {
    paths.push_back(file.path);
    plan.notice.details.push_back({file.path});
  }
  if (files.empty()) {
    plan.notice.details.push_back({"Start " + launcher.name});
  } else {
    plan.kind = api::Kind::action;
    plan.notice.title = fmt::format("Open {} in {}", count_of(files.size(), "file"), launcher.name);
    plan.notice.note = "An agent that may use this app can then read and change them.";
    plan.audit = {{"files", files.size()}};
  }
  plan.recheck = [&desktop, launcher, request, files] {
    if (find_launcher(desktop, launcher.id).app.source != launcher.app.source ||
        resolve(request.files, Code::stale) != files) {
      fail(Code::stale, "The app or one of the files changed while the card was open.");
    }
  };
  plan.run = [&desktop, &seat, launcher, paths,
              publisher = plan.subject->origin](const gate::Permit& permit) -> api::Result {
    const App app = launch(desktop, launcher, paths, permit);
    // Reading is another matter than opening files, and a launcher may hand over to another publisher's
    // program.
    if (!paths.empty() || desktop.programs.publisher(app.identity) != publisher) {
      return {.text = fmt::format("Started {} ({}). Read it with get_state.", app.identity.name,
                                  app.identity.id)};
    }
    return first_look(desktop, seat, app, permit);
  };
  return plan;
}

}  // namespace deskgate::apps
