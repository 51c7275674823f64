#include "tools/files/index.h"

#include <algorithm>

#include "base/failure.h"

namespace deskgate::tools::files {
namespace {

constexpr unsigned kMostReaders = 4;
constexpr Duration kFirstMoments = 2s;
constexpr Duration kBetweenSaves = 1s;
// Without watches, rescans take a fiftieth of the time at most.
constexpr Duration kLeastRest = 3s;
constexpr int kRestPerScan = 50;

}  // namespace

Index::Index(std::vector<std::filesystem::path> roots, const Ports& ports)
    : roots_(std::move(roots)), ports_(ports) {
  threads_.emplace_back([this](const std::stop_token& stop) { follow(stop); });
  while (threads_.size() <= std::clamp(std::thread::hardware_concurrency(), 1U, kMostReaders)) {
    threads_.emplace_back([this](const std::stop_token& stop) { read_documents(stop); });
  }
}

void Index::stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

Progress Index::progress() const {
  const std::shared_lock lock(mutex_);
  return progress_now();
}

Progress Index::progress_now() const {
  Progress progress = progress_;
  progress.documents = readings_.size();
  return progress;
}

void Index::settle(const std::stop_token& stop) const {
  std::shared_lock lock(mutex_);
  changed_.wait_until(lock, stop, started_ + kFirstMoments, [&] { return !progress_.indexing(); });
}

void Index::follow(const std::stop_token& stop) {
  ports_.lower_priority();
  load();
  Watcher::Changes changes{.lost = true};
  Time next_rescan;
  while (!stop.stop_requested()) {
    const Time start = Time::clock::now();
    const bool quiet = changes.folders.empty() && changes.trees.empty();
    const bool whole = changes.lost || (!progress().watching && (quiet || start > next_rescan));
    if (whole) changes.trees = {roots_.begin(), roots_.end()};
    apply(changes, stop);
    const Time now = Time::clock::now();
    if (whole) next_rescan = now + std::max(kLeastRest, kRestPerScan * (now - start));
    changes = watcher_->wait(progress().watching ? Duration(1h) : next_rescan - now, stop);
  }
}

void Index::load() {
  const Cache::Records records = ports_.cache.load();
  const std::scoped_lock lock(mutex_);
  for (const auto& [stamp, record] : records) {
    suspects_.push_back(stamp);
    try {
      Reading reading{.done = true};
      if (!record.empty())
        reading.paper = std::make_shared<papers::Paper>(papers::paper_from(parse_json(record)));
      readings_[stamp] = std::make_shared<Reading>(std::move(reading));
    } catch (const std::exception&) {
      // A damaged record: its file is read again.
      continue;
    }
  }
}

void Index::apply(const Watcher::Changes& changes, const std::stop_token& stop) {
  if (changes.lost || (!changes.trees.empty() && progress().watching)) {
    const std::scoped_lock lock(mutex_);
    progress_.listing = true;
  }
  // A watch stays on a folder that has moved out, so only news of a place in the index counts.
  const auto covered = [&](const std::filesystem::path& path) {
    return folders_.contains(path.parent_path()) || std::ranges::count(roots_, path) > 0;
  };
  for (const std::string& tree : changes.trees) {
    if (covered(tree)) scan_tree(tree, stop);
  }
  for (const std::string& folder : changes.folders) {
    if (folders_.contains(folder)) scan(folder);
  }
  // What an unfinished scan has not met may still be there.
  if (stop.stop_requested()) return;
  forget_orphans();
  const std::scoped_lock lock(mutex_);
  progress_.listing = false;
  changed_.notify_all();
}

void Index::forget_orphans() {
  std::vector<Stamp> gone = std::exchange(suspects_, {});
  {
    const std::scoped_lock lock(mutex_);
    // Besides the table, only entries hold a reading.
    std::erase_if(gone, [&](Stamp stamp) { return readings_[stamp].use_count() > 1; });
    for (const Stamp stamp : gone) readings_.erase(stamp);
  }
  ports_.cache.forget(gone);
}

void Index::scan_tree(const std::string& top, const std::stop_token& stop) {
  std::set<std::string> unmet;
  const std::string prefix = path_in(top, "");
  for (auto known = folders_.lower_bound(prefix); known != folders_.end() && known->first.starts_with(prefix);
       ++known) {
    unmet.insert(known->first);
  }
  for (std::deque<std::string> due{top}; !due.empty() && !stop.stop_requested(); due.pop_front()) {
    unmet.erase(due.front());
    std::ranges::move(scan(due.front()), std::back_inserter(due));
  }
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : unmet) drop(path);
}

std::vector<std::string> Index::scan(const std::string& path) {
  // Watching comes first, so that no change falls between the two.
  const bool watched = watcher_->watch(path);
  std::optional<Listing> listing = list_folder(path);
  const std::scoped_lock lock(mutex_);
  progress_.watching &= watched;
  drop(path);
  if (!listing) return {};
  for (Entry& entry : listing->folder.entries) {
    if (!entry.type.readable) continue;
    std::shared_ptr<Reading>& reading = readings_[entry.stamp];
    if (!reading) reading = std::make_shared<Reading>();
    entry.reading = reading;
    if (reading->done || reading->queued_as == path_in(path, entry.name)) continue;
    reading->queued_as = path_in(path, entry.name);
    (entry.type.type == api::FileType::image ? pictures_ : documents_)
        .push_back({reading->queued_as, entry.stamp});
    ++progress_.unread;
  }
  progress_.files += listing->folder.entries.size();
  folders_[path] = std::move(listing->folder);
  changed_.notify_all();
  return std::move(listing->subfolders);
}

void Index::drop(const std::string& path) {
  const auto dropped = folders_.extract(path);
  if (!dropped) return;
  progress_.files -= dropped.mapped().entries.size();
  for (const Entry& entry : dropped.mapped().entries) {
    if (entry.reading) suspects_.push_back(entry.stamp);
  }
}

void Index::read_documents(const std::stop_token& stop) {
  ports_.lower_priority();
  Cache::Records unsaved;
  Time saved = Time::clock::now();
  std::unique_lock lock(mutex_);
  const auto waiting = [&] { return !documents_.empty() || !pictures_.empty(); };
  while (changed_.wait(lock, stop, waiting) && !stop.stop_requested()) {
    std::deque<Task>& queue = documents_.empty() ? pictures_ : documents_;
    const Task task = std::move(queue.front());
    queue.pop_front();
    lock.unlock();
    const std::optional<Finding> finding = examine(task, stop);
    if (finding && finding->lasting)
      unsaved.emplace_back(task.stamp, finding->paper ? to_text(to_json(*finding->paper)) : "");

    lock.lock();
    if (const auto known = readings_.find(task.stamp); known != readings_.end()) {
      *known->second = finding ? Reading{.done = true, .paper = finding->paper}
                               : Reading{known->second->done, "", known->second->paper};
    }
    if (!waiting() || Time::clock::now() > saved + kBetweenSaves) {
      lock.unlock();
      ports_.cache.save(std::exchange(unsaved, {}));
      saved = Time::clock::now();
      lock.lock();
    }
    if (--progress_.unread == 0) changed_.notify_all();
  }
  lock.unlock();
  ports_.cache.save(unsaved);
}

std::optional<Index::Finding> Index::examine(const Task& task, const std::stop_token& stop) const {
  std::optional<HeldFile> file;
  try {
    file = HeldFile::open(task.path);
    if (stamp_of(file->facts) != task.stamp) return std::nullopt;
    papers::Paper paper = papers::recognise(ports_.reader.read(*file, Purpose::index, stop));
    return Finding{paper == papers::Paper() ? nullptr : std::make_shared<papers::Paper>(std::move(paper))};
  } catch (const Failure& failure) {
    if (!file && failure.code() != Code::failed) return std::nullopt;
    const papers::Paper unread{.doubt = file ? failure.what() : "Its permissions do not let it be read."};
    return Finding{std::make_shared<papers::Paper>(unread), failure.code() == Code::failed};
  }
}

}  // namespace deskgate::tools::files
