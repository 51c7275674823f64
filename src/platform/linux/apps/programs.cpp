#include "platform/linux/apps/programs.h"

#include <algorithm>

#include "base/failure.h"
#include "platform/linux/apps/publisher.h"

namespace deskgate::platform {

std::shared_ptr<const Programs::Entries> Programs::entries(bool fresh) {
  std::string stamp = desktop_entries_stamp();
  std::unique_lock lock(mutex_);
  if (entries_ && !fresh && stamp == entries_stamp_) return entries_;
  lock.unlock();
  auto read = std::make_shared<const Entries>(read_desktop_entries());
  lock.lock();
  entries_stamp_ = std::move(stamp);
  return entries_ = std::move(read);
}

apps::Identity Programs::identity_of(const Program& program, const Entries& entries) {
  apps::Identity app{.id = program.name,
                     .name = program.name,
                     .program = program.name,
                     .source = program.path.string() + ' ' + program.stamp};
  bool is_named = false;
  for (const DesktopEntry& entry : entries) {
    if (!entry.starts(program)) continue;
    if (std::exchange(is_named, true)) {
      app.aliases.insert(app.aliases.end(), {entry.id, entry.name});
      // One process serves a whole suite, so the card names the suite.
      if (const std::size_t space = app.name.find(' ');
          space != std::string::npos && entry.name.starts_with(app.name.substr(0, space + 1))) {
        app.aliases.push_back(std::exchange(app.name, app.name.substr(0, space)));
      }
      continue;
    }
    std::tie(app.id, app.name, app.icon, app.categories) =
        std::tie(entry.id, entry.name, entry.icon, entry.categories);
    app.aliases.push_back(entry.program.form == Program::Form::file ? entry.command_name
                                                                    : entry.program.name);
  }
  const std::scoped_lock lock(mutex_);
  sources_[app.source].program = program;
  return app;
}

std::optional<apps::Identity> Programs::identify(apps::Pid pid) {
  const std::optional<Program> program = program_of(pid);
  return program ? std::optional(identity_of(*program, *entries(false))) : std::nullopt;
}

std::string Programs::publisher(const apps::Identity& app) {
  std::unique_lock lock(mutex_);
  Source& source = sources_.at(app.source);
  if (!source.publisher.empty()) return source.publisher;
  const Program program = source.program;
  lock.unlock();
  std::string publisher = publisher_of(program);
  lock.lock();
  return source.publisher = std::move(publisher);
}

bool Programs::hosts_terminal(apps::Pid pid) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(fmt::format("/proc/{}/fd", pid), error), end; file != end;
       file.increment(error)) {
    std::error_code closed;
    if (std::filesystem::read_symlink(file->path(), closed).filename() == "ptmx") return true;
  }
  return false;
}

// Read anew, since an entry can be edited in place, and its program replaced, with no change to the folder.
std::vector<apps::Launcher> Programs::launchers() {
  const std::shared_ptr<const Entries> all = entries(true);
  std::vector<apps::Launcher> launchers;
  for (const DesktopEntry& entry : *all) {
    if (entry.shown)
      launchers.push_back(
          {entry.id, entry.name, entry.categories, entry.takes_files, identity_of(entry.program, *all)});
  }
  std::ranges::sort(launchers, {}, &apps::Launcher::id);
  return launchers;
}

std::shared_future<int> Programs::launch(const apps::Launcher& launcher,
                                         const std::vector<std::string>& files) {
  const std::shared_ptr<const Entries> all = entries(false);
  const auto entry = std::ranges::find(*all, launcher.id, &DesktopEntry::id);
  if (entry == all->end()) fail(Code::stale, "{} is no longer installed.", launcher.name);
  return platform::launch(*entry, files);
}

}  // namespace deskgate::platform
