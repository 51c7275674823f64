// Measures a tree on all cores. Only the folders under way and the largest finds are held, so memory does
// not grow with the number of files.
#include <dirent.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "platform/linux/disk/disk.h"
#include "platform/linux/disk/opening.h"

namespace deskgate::platform {
namespace {

using tools::system::Examples;
using tools::system::Interest;
using tools::system::Path;
using tools::system::Pulse;
using tools::system::Sized;
using tools::system::Usage;

constexpr std::uint64_t kBlockBytes = 512;
// Often enough to show life on a slow disk.
constexpr std::uint64_t kFilesPerBeat = 32;
constexpr unsigned kMostThreads = 8;
// Each level holds a descriptor. What lies deeper counts as unreadable.
constexpr int kDeepest = 200;

bool look_at(int folder, const char* name, struct statx& status) {
  constexpr int kFlags = AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | AT_STATX_DONT_SYNC | AT_EMPTY_PATH;
  return ::statx(folder, name, kFlags, STATX_TYPE | STATX_BLOCKS | STATX_NLINK | STATX_INO, &status) == 0;
}

// The files with several names, until all of those have been seen.
class HardLinks {
 public:
  // What to count for this name.
  std::uint64_t bytes_of(const struct statx& file) {
    if (file.stx_nlink <= 1) return file.stx_blocks * kBlockBytes;
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_first] =
        unseen_.try_emplace({makedev(file.stx_dev_major, file.stx_dev_minor), file.stx_ino}, file.stx_nlink);
    if (--entry->second == 0) unseen_.erase(entry);
    return is_first ? file.stx_blocks * kBlockBytes : 0;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<dev_t, std::uint64_t>, std::uint32_t> unseen_;
};

class Largest {
 public:
  explicit Largest(std::size_t room) : room_(room), floor_(room == 0 ? UINT64_MAX : 0) {}

  // The path is made only for what gets in.
  template <class PathOf>
  void offer(std::uint64_t bytes, PathOf path_of) {
    if (bytes <= floor_.load(std::memory_order_relaxed)) return;
    const std::scoped_lock lock(mutex_);
    // A folder ends after those in it, and must come before one that is as large.
    items_.insert(std::ranges::lower_bound(items_, bytes, std::greater(), &Sized::bytes), {path_of(), bytes});
    if (items_.size() > room_) items_.pop_back();
    if (items_.size() == room_) floor_ = items_.back().bytes;
  }

  std::vector<Sized> take() { return std::move(items_); }

 private:
  const std::size_t room_;
  std::atomic<std::uint64_t> floor_;
  std::mutex mutex_;
  std::vector<Sized> items_;
};

class Walk {
 public:
  Walk(const Interest& interest, HardLinks& links, Pulse& pulse)
      : interest_(interest), links_(links), pulse_(pulse) {}

  Usage measure(const Path& root) {
    struct statx status {};
    Descriptor top = open_directly(AT_FDCWD, root.c_str(), O_RDONLY | O_DIRECTORY);
    if (top) {
      std::vector<std::jthread> helpers;
      while (helpers.size() + 1 < threads_) helpers.emplace_back([this] { work(0); });
      read(std::make_shared<Folder>(*this, nullptr, root.native(), std::move(top)));
      work(1);
    } else if (look_at(AT_FDCWD, root.c_str(), status) && !S_ISDIR(status.stx_mode)) {
      return {.bytes = links_.bytes_of(status), .file_count = 1};
    } else {
      note(usage_.unreadable, root);
    }
    usage_.file_count = file_count_;
    usage_.subfolder_count = subfolder_count_;
    usage_.subfolders = subfolders_.take();
    usage_.files = files_.take();
    usage_.notable = notable_.take();
    return std::move(usage_);
  }

 private:
  // It lives until all in it is counted, and then adds itself to its parent.
  struct Folder {
    Folder(Walk& of, std::shared_ptr<Folder> in, std::string called, Descriptor opened)
        : walk(of),
          parent(std::move(in)),
          name(std::move(called)),
          descriptor(std::move(opened)),
          depth(parent ? parent->depth + 1 : 0) {}
    ~Folder() { walk.finish(*this); }

    Path path() const { return parent ? parent->path() / name : Path(name); }
    std::string_view last_name() const { return std::string_view(name).substr(name.rfind('/') + 1); }

    Walk& walk;
    const std::shared_ptr<Folder> parent;
    const std::string name;
    const Descriptor descriptor;
    const int depth;
    std::atomic<std::uint64_t> bytes = 0;
    std::atomic<bool> marked = false;
  };

  // Some of a folder's entries, as the kernel lists them. So threads share even one huge folder.
  struct Batch {
    std::shared_ptr<Folder> folder;
    std::vector<char> entries;
  };

  void read(const std::shared_ptr<Folder>& folder) {
    if (struct statx status{}; look_at(folder->descriptor.get(), "", status))
      folder->bytes += status.stx_blocks * kBlockBytes;
    thread_local std::array<char, 32'768> block;
    ssize_t size = 0;
    while (!pulse_.abandoned &&
           (size = ::getdents64(folder->descriptor.get(), block.data(), block.size())) > 0) {
      Batch batch{folder, {block.begin(), block.begin() + size}};
      if (!hand_over(batch)) count(batch);
    }
    if (size < 0 && errno != ENOENT) note(usage_.unreadable, folder->path());
  }

  void count(const Batch& batch) {
    Folder& folder = *batch.folder;
    std::uint64_t bytes = 0;
    std::uint64_t files = 0;
    for (std::size_t at = 0; at < batch.entries.size() && !pulse_.abandoned;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&batch.entries[at]);
      at += entry->d_reclen;
      const char* name = entry->d_name;
      const std::string_view called = name;
      if (called == "." || called == "..") continue;
      if (interest_.by_entry != nullptr && interest_.by_entry(called)) folder.marked = true;
      struct statx status;
      if (entry->d_type != DT_DIR && !look_at(folder.descriptor.get(), name, status)) {
        if (errno != ENOENT) note(usage_.unreadable, folder.path() / name);
      } else if (entry->d_type == DT_DIR || S_ISDIR(status.stx_mode)) {
        enter(batch.folder, name);
      } else {
        const std::uint64_t size = links_.bytes_of(status);
        files_.offer(size, [&] { return folder.path() / name; });
        bytes += size;
        if (++files % kFilesPerBeat == 0) pulse_.files += kFilesPerBeat;
      }
    }
    folder.bytes += bytes;
    file_count_ += files;
    pulse_.files += files == 0 ? 1 : files % kFilesPerBeat;
  }

  void enter(const std::shared_ptr<Folder>& parent, const char* name) {
    Descriptor opened = open_subfolder(parent->descriptor, name);
    const int error = opened ? ELOOP : errno;
    if (opened && parent->depth < kDeepest) {
      read(std::make_shared<Folder>(*this, parent, name, std::move(opened)));
    } else if (error != ENOENT) {
      note(error == EXDEV ? usage_.mounts : usage_.unreadable, parent->path() / name);
    }
  }

  void finish(const Folder& folder) {
    const auto path = [&] { return folder.path(); };
    const bool named = folder.parent && interest_.by_name != nullptr &&
                       interest_.by_name(folder.parent->last_name(), folder.name);
    // Where folders take no blocks, a marked one may be of no size at all.
    if (folder.marked || named)
      notable_.offer(std::max<std::uint64_t>(folder.bytes, folder.marked ? 1 : 0), path);
    if (!folder.parent) {
      usage_.bytes = folder.bytes;
      return;
    }
    folder.parent->bytes += folder.bytes;
    if (folder.depth > 1) return;
    ++subfolder_count_;
    subfolders_.offer(folder.bytes, path);
  }

  void note(Examples& examples, const Path& path) {
    constexpr std::size_t kNamed = 10;
    const std::scoped_lock lock(mutex_);
    if (++examples.count <= kNamed) examples.paths.push_back(path);
  }

  // Only while few wait: otherwise the finder goes depth first, which keeps few folders open.
  bool hand_over(Batch& batch) {
    const std::scoped_lock lock(mutex_);
    if (due_.size() >= threads_) return false;
    due_.push_back(std::move(batch));
    changed_.notify_one();
    return true;
  }

  // `was_busy` is 1 for the thread that has read the top folder.
  void work(int was_busy) {
    std::unique_lock lock(mutex_);
    busy_ -= was_busy;
    while (true) {
      changed_.wait(lock, [&] { return !due_.empty() || busy_ == 0; });
      if (due_.empty()) break;
      Batch batch = std::move(due_.front());
      due_.erase(due_.begin());
      ++busy_;
      lock.unlock();
      count(batch);
      batch.folder.reset();
      lock.lock();
      --busy_;
    }
    changed_.notify_all();
  }

  const Interest& interest_;
  HardLinks& links_;
  Pulse& pulse_;
  const std::size_t threads_ = std::clamp(std::thread::hardware_concurrency(), 2U, kMostThreads);

  Usage usage_;
  std::atomic<std::uint64_t> file_count_ = 0;
  std::atomic<std::uint64_t> subfolder_count_ = 0;
  Largest subfolders_{interest_.largest};
  Largest files_{interest_.largest};
  Largest notable_{interest_.notable};

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Batch> due_;
  int busy_ = 1;
};

}  // namespace

std::vector<Usage> Disk::measure(const std::vector<Path>& paths, const Interest& interest, Pulse& pulse) {
  HardLinks links;
  std::vector<Usage> usages;
  usages.reserve(paths.size());
  for (const Path& path : paths) usages.push_back(Walk(interest, links, pulse).measure(path));
  return usages;
}

}  // namespace deskgate::platform
