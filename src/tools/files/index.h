// The covered folders, in memory: one thread lists them and follows their changes, and others read the
// documents in them. Only what was found in documents is kept on disk; names are listed anew at each start.
#pragma once

#include <condition_variable>
#include <deque>
#include <shared_mutex>
#include <thread>
#include <unordered_map>

#include "tools/files/folder.h"
#include "tools/files/ports.h"

namespace deskgate::tools::files {

struct Progress {
  // Folders are still being listed, so files may be missing.
  bool listing = false;
  std::size_t files = 0;
  std::size_t documents = 0;
  std::size_t unread = 0;
  // False once watches have run out, so that a change takes until the next rescan to show.
  bool watching = true;

  bool indexing() const { return listing || unread > 0; }
};

class Index {
 public:
  Index(std::vector<std::filesystem::path> roots, const Ports& ports);
  ~Index() { stop(); }

  const std::vector<std::filesystem::path>& roots() const { return roots_; }
  Progress progress() const;
  // A first call gets a whole answer if the folders are small: this waits out the index's first moments.
  void settle(const std::stop_token& stop) const;

  // Returns once its threads have ended.
  void stop();

  // Nothing changes while `look` runs.
  template <class Look>
  auto look(Look look) const {
    const std::shared_lock lock(mutex_);
    return look(folders_, progress_now());
  }

 private:
  struct Task {
    std::string path;
    Stamp stamp;
  };
  struct Finding {
    std::shared_ptr<const papers::Paper> paper;
    // False if the next start may do better, as when a program was missing.
    bool lasting = true;
  };

  Progress progress_now() const;
  void follow(const std::stop_token& stop);
  void load();
  void apply(const Watcher::Changes& changes, const std::stop_token& stop);
  void scan_tree(const std::string& top, const std::stop_token& stop);
  // Returns its subfolders.
  std::vector<std::string> scan(const std::string& path);
  void drop(const std::string& path);
  void forget_orphans();
  void read_documents(const std::stop_token& stop);
  // None if the file has changed or gone, which a scan will find.
  std::optional<Finding> examine(const Task& task, const std::stop_token& stop) const;

  const std::vector<std::filesystem::path> roots_;
  const Ports& ports_;
  const Time started_ = Time::clock::now();

  // The listing thread's own.
  const std::unique_ptr<Watcher> watcher_ = ports_.new_watcher();
  // Readings whose file may have gone. One whose folder only moved is met again before they are forgotten.
  std::vector<Stamp> suspects_;

  mutable std::shared_mutex mutex_;
  mutable std::condition_variable_any changed_;
  Folders folders_;
  std::unordered_map<Stamp, std::shared_ptr<Reading>> readings_;
  // Pictures need OCR, so they wait for all the rest.
  std::deque<Task> documents_;
  std::deque<Task> pictures_;
  Progress progress_{.listing = true};

  std::vector<std::jthread> threads_;
};

}  // namespace deskgate::tools::files
