#include "cli/sandbox/guard.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>

#include "base/failure.h"
#include "cli/sandbox/system.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kWatchedEvents = IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE;

// Git reads these as files. Every other stand-in is an empty folder.
std::optional<std::string_view> stand_in_text(const fs::path& path) {
  if (path.filename() == "commondir") return ".\n";
  return path.stem() == "config" ? std::optional("") : std::nullopt;
}

// Empty if it is not there. A file goes by its content, so that one written again unchanged is still known.
std::string identity_of(const fs::path& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0) return "";
  std::error_code gone;
  if (S_ISLNK(status.st_mode)) return "link " + fs::read_symlink(path, gone).string();
  if (!S_ISREG(status.st_mode)) return fmt::format("node {}", status.st_ino);
  if (const std::optional<std::string> text = small_text(path)) return "file " + *text;
  return fmt::format("data {} {}.{}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

Descriptor share_lock(const fs::path& folder) {
  Descriptor lock(
      must(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + folder.string()));
  must(::flock(lock.get(), LOCK_SH), "lock " + folder.string());
  return lock;
}

// The agent may have closed folders to hide what is in them.
Survey survey_opening(const fs::path& folder) {
  for (Survey::Paths tried;;) {
    Survey survey(folder);
    const std::size_t before = tried.size();
    for (const fs::path& closed : survey.unreadable) {
      if (open_up(closed)) tried.insert(closed);
    }
    if (tried.size() == before) return survey;
  }
}

// What lies behind a link is not in the folder, and what has gone needs no word.
void set_aside(const fs::path& path, std::vector<std::string>& sentences) {
  const Descriptor held = hold(path.parent_path());
  if (!held) return;
  const fs::path name = path.filename();
  const auto rename_to = [&](const std::string& other) {
    return ::renameat(held.get(), name.c_str(), held.get(), other.c_str()) == 0 ? 0 : errno;
  };
  std::error_code absent;
  std::string aside = name.string() + ".from-sandbox";
  for (int number = 2; fs::exists(fs::symlink_status(place_of(held) / aside, absent)); ++number) {
    aside = fmt::format("{}.{}.from-sandbox", name.string(), number);
  }
  open_up(path.parent_path());
  const int error = rename_to(aside);
  if (error == ENOENT) return;
  sentences.push_back(fmt::format(
      "{} appeared while the sandbox ran, and could run code outside it. {}", path.string(),
      error != 0 ? fmt::format("Look at it now, for it could not be renamed: {}.", std::strerror(error))
                 : fmt::format("It is now {}: rename it back if you trust it.", aside)));
}

}  // namespace

Guard::Guard(Path folder, Path record)
    : folder_(std::move(folder)),
      record_(std::move(record)),
      lock_(share_lock(folder_)),
      survey_(folder_),
      watcher_(must(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "watch files")) {
  for (const Path& path : survey_.reserved) reserve(path);
  for (const Path& path : survey_.guarded) {
    if (std::string identity = identity_of(path); !identity.empty()) known_[path] = std::move(identity);
  }
  for (const Path& path : read_only()) {
    const int watch = ::inotify_add_watch(watcher_.get(), path.parent_path().c_str(), kWatchedEvents);
    watched_[{must(watch, "watch " + path.string()), path.filename()}] = path;
  }
}

Guard::~Guard() {
  if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) return;
  std::ifstream lines(record_);
  for (std::string path; std::getline(lines, path, '\0');) {
    const auto text = stand_in_text(path);
    if (!text) ::rmdir(path.c_str());
    if (text && identity_of(path) == fmt::format("file {}", *text)) ::unlink(path.c_str());
  }
  ::unlink(record_.c_str());
}

// Where the user cannot make one, neither can the agent.
void Guard::reserve(const Path& path) const {
  std::error_code unreadable;
  if (!identity_of(path).empty() || fs::canonical(path.parent_path(), unreadable) != path.parent_path())
    return;
  if (!(std::ofstream(record_, std::ios::app) << path.native() << '\0' << std::flush)) {
    fail(Code::failed, "Cannot write {}.", record_.string());
  }
  const auto text = stand_in_text(path);
  if (text) std::ofstream(path) << *text;
  if (!text) ::mkdir(path.c_str(), 0777);
}

std::vector<Guard::Path> Guard::read_only() const {
  std::vector<Path> paths;
  for (const auto& [path, identity] : known_) {
    std::error_code dangling;
    if (fs::canonical(path, dangling) == path) paths.push_back(path);
  }
  return paths;
}

// Inside, nothing can be renamed over a mount. So this was the user, unless the file had gone before.
std::vector<Guard::Path> Guard::take_replaced() {
  std::vector<Path> replaced;
  const auto note = [&](int watch, std::uint32_t mask, const Path& name) {
    const auto file = watched_.find({watch, name});
    if (file == watched_.end()) return;
    if ((mask & IN_MOVED_TO) == 0) {
      watched_.erase(file);
    } else if (::inotify_add_watch(watcher_.get(), file->second.parent_path().c_str(), kWatchedEvents) ==
               watch) {
      known_[file->second] = identity_of(file->second);
      replaced.push_back(file->second);
    }
  };
  while (read_events(watcher_, note)) continue;
  return replaced;
}

// The agent may have moved the folder away, with its mounts, and made another of that name.
bool Guard::is_mounted(const Path& path) const {
  return known_.contains(path) &&
         watched_.contains({::inotify_add_watch(watcher_.get(), path.parent_path().c_str(), kWatchedEvents),
                            path.filename()});
}

bool Guard::is_new(const Path& path) const {
  const std::string identity = identity_of(path);
  const auto known = known_.find(path);
  return !identity.empty() && (known == known_.end() || known->second != identity) && !is_inert(path);
}

std::vector<std::string> Guard::patrol() {
  std::vector<std::string> sentences;
  for (const Path& post : lookout_.take_due()) {
    std::vector<Path> paths = read_by_git(post);
    if (post == folder_) std::ranges::copy(hook_lists_in(post), std::back_inserter(paths));
    for (const Path& path : paths) {
      // Git writes a worktree's pointer first. Whatever comes to be where it leads is patrolled as well.
      if (is_mounted(path) || !is_new(path)) continue;
      if (const Path target = target_of_pointer(path); target.empty() || !is_within(target, folder_))
        set_aside(path, sentences);
    }
  }
  return sentences;
}

std::vector<std::string> Guard::sweep() {
  take_replaced();
  const Survey now = survey_opening(folder_);
  std::vector<std::string> sentences;
  for (const Path& path : now.guarded) {
    if (is_new(path) && !now.points_to_repository(path)) set_aside(path, sentences);
  }
  return sentences;
}

}  // namespace deskgate::cli::sandbox
