#include "cli/sandbox/guard.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <array>
#include <fstream>

#include "base/failure.h"
#include "cli/clients/text_file.h"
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
  if (S_ISLNK(status.st_mode)) return "link " + fs::read_symlink(path).string();
  try {
    if (S_ISREG(status.st_mode)) return "file " + clients::read_text(path);
  } catch (const std::exception&) {
    return fmt::format("data {} {}.{}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return fmt::format("node {}", status.st_ino);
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
      std::error_code not_ours;
      fs::permissions(closed, fs::perms::owner_all, fs::perm_options::add, not_ours);
      if (!not_ours) tried.insert(closed);
    }
    if (tried.size() == before) return survey;
  }
}

std::string set_aside(const fs::path& path) {
  std::error_code error;
  fs::path aside = path.string() + ".from-sandbox";
  while (fs::exists(fs::symlink_status(aside, error))) aside += "+";
  fs::permissions(path.parent_path(), fs::perms::owner_write, fs::perm_options::add, error);
  fs::rename(path, aside, error);
  return fmt::format(
      "{} appeared while the sandbox ran, and could run code outside it. {}", path.string(),
      error ? "Look at it now, for it could not be renamed: " + error.message()
            : fmt::format("It is now {}: rename it back if you trust it.", aside.filename().string()));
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
  alignas(inotify_event) std::array<char, 16384> events{};
  for (ssize_t size = 0; (size = ::read(watcher_.get(), events.data(), events.size())) > 0;) {
    for (const char* at = events.data(); at < events.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof *event + event->len;
      const auto file = watched_.find({event->wd, event->len > 0 ? event->name : ""});
      if (file == watched_.end()) continue;
      if ((event->mask & IN_MOVED_TO) == 0) {
        watched_.erase(file);
      } else if (::inotify_add_watch(watcher_.get(), file->second.parent_path().c_str(), kWatchedEvents) ==
                 event->wd) {
        known_[file->second] = identity_of(file->second);
        replaced.push_back(file->second);
      }
    }
  }
  return replaced;
}

std::vector<std::string> Guard::sweep() {
  take_replaced();
  const Survey now = survey_opening(folder_);
  std::vector<std::string> sentences;
  for (const Path& path : now.guarded) {
    const std::string identity = identity_of(path);
    std::error_code gone;
    const bool is_behind_link = fs::canonical(path.parent_path(), gone) != path.parent_path();
    if (identity.empty() || identity == known_[path] || is_behind_link) continue;
    if (is_inert(path) || now.points_to_repository(path)) continue;
    sentences.push_back(set_aside(path));
  }
  return sentences;
}

}  // namespace deskgate::cli::sandbox
