#include "platform/linux/indexing/inotify.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <array>

#include "tools/files/folder.h"

namespace deskgate::platform {

Inotify::Inotify() : events_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), wake_(::eventfd(0, EFD_CLOEXEC)) {}

bool Inotify::watch(const std::string& folder) {
  // Not every write: a download is looked at once, when it is closed.
  constexpr std::uint32_t kEvents =
      IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF;
  const int watch = ::inotify_add_watch(events_.get(), folder.c_str(), kEvents | IN_ONLYDIR | IN_DONT_FOLLOW);
  if (watch >= 0) folders_[watch] = folder;
  return watch >= 0 || errno == ENOENT || errno == ENOTDIR || errno == EACCES;
}

Inotify::Changes Inotify::wait(Duration patience, const std::stop_token& stop) {
  // Changes come in bursts, each of which should cost one scan.
  constexpr int kBurstMs = 150;
  const std::stop_callback on_stop(stop, [&] { ::eventfd_write(wake_.get(), 1); });
  std::array<pollfd, 2> sources{
      {{.fd = wake_.get(), .events = POLLIN}, {.fd = events_.get(), .events = POLLIN}}};
  Changes changes;
  const Time deadline = Time::clock::now() + patience;
  while (!changes.lost && changes.folders.empty() && changes.trees.empty() && !stop.stop_requested() &&
         Time::clock::now() < deadline) {
    ::poll(sources.data(), 2, static_cast<int>((deadline - Time::clock::now()) / 1ms) + 1);
    ::poll(sources.data(), 1, kBurstMs);
    take_events(changes);
  }
  return changes;
}

void Inotify::take_events(Changes& changes) {
  alignas(inotify_event) std::array<char, std::size_t{64} * 1024> buffer{};
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      next += sizeof event + event.len;
      changes.lost |= (event.mask & IN_Q_OVERFLOW) != 0;
      const auto folder = folders_.find(event.wd);
      if (folder == folders_.end() || (event.len > 0 && event.name[0] == '.')) continue;
      if (event.len == 0) {
        changes.trees.insert(folder->second);
      } else if ((event.mask & IN_ISDIR) != 0) {
        changes.trees.insert(tools::files::path_in(folder->second, event.name));
      } else {
        changes.folders.insert(folder->second);
      }
      if ((event.mask & IN_IGNORED) != 0) folders_.erase(folder);
    }
  }
}

}  // namespace deskgate::platform
