#include "cli/sandbox/lookout.h"

#include <sys/inotify.h>

#include "cli/sandbox/survey.h"
#include "cli/sandbox/system.h"

namespace deskgate::cli::sandbox {

Lookout::Lookout(Path top)
    : top_(std::move(top)),
      events_(must(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "watch files")),
      posts_{top_} {}

std::set<Lookout::Path> Lookout::take_due() {
  std::set<Path> due;
  take_events(due);
  const Time now = Time::clock::now();
  if (blind_ && now >= next_walk_) {
    blind_ = false;
    follow(top_, due);
    next_walk_ = now + 10 * (Time::clock::now() - now);
  }
  posts_.insert(due.begin(), due.end());
  if (now < next_round_) return due;
  next_round_ = now + kRound;
  std::erase_if(posts_,
                [](const Path& post) { return ::access(post.c_str(), F_OK) != 0 && errno == ENOENT; });
  return posts_;
}

// Watching comes before listing, so that nothing falls between the two.
void Lookout::follow(const Path& folder, std::set<Path>& due) {
  constexpr std::uint32_t kEvents = IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | IN_ONLYDIR;
  // The agent may close a folder to hide what is in it. One that is somebody else's is closed to it as well.
  if (::access(folder.c_str(), R_OK | X_OK) != 0) open_up(folder);
  const Descriptor held = hold(folder);
  blind_ = blind_ || (!held && errno == EACCES);
  const int watch = ::inotify_add_watch(events_.get(), place_of(held).c_str(), kEvents);
  blind_ = blind_ || (watch < 0 && errno == ENOSPC);
  if (watch >= 0) watched_[watch] = folder;

  std::error_code error;
  for (std::filesystem::directory_iterator each(place_of(held), error), end; !error && each != end;
       each.increment(error)) {
    std::error_code gone;
    const Path name = each->path().filename();
    if (is_sign_of_git(name)) due.insert(folder);
    if (!each->is_symlink(gone) && each->is_directory(gone)) follow(folder / name, due);
  }
}

void Lookout::take_events(std::set<Path>& due) {
  read_events(events_, [&](int watch, std::uint32_t mask, const Path& name) {
    blind_ = blind_ || (mask & IN_Q_OVERFLOW) != 0;
    if ((mask & IN_IGNORED) != 0) watched_.erase(watch);
    const auto found = watched_.find(watch);
    if (found == watched_.end()) return;
    const Path folder = found->second;
    if (is_sign_of_git(name) || posts_.contains(folder)) due.insert(folder);
    if (folder.filename() == "hooks" && posts_.contains(folder.parent_path()))
      due.insert(folder.parent_path());
    if ((mask & IN_ISDIR) != 0) follow(folder / name, due);
  });
}

}  // namespace deskgate::cli::sandbox
