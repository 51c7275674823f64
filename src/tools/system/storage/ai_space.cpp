#include <sys/stat.h>

#include <map>
#include <set>

#include "base/size.h"
#include "tools/system/shared/report.h"
#include "tools/system/storage/models.h"
#include "tools/system/storage/sorter.h"
#include "tools/system/storage/storage.h"

namespace deskgate::tools::system {
namespace {

constexpr std::uint64_t kBlockBytes = 512;
constexpr std::int64_t kMostPaths = 50;

struct Item {
  Model model;
  std::uint64_t bytes = 0;
  // What can go without breaking another model, and what that would free.
  std::vector<Path> paths;
  std::uint64_t freed = 0;
  std::set<std::string> shares_with;
};

// Which model needs which file, through manifests, links and hard links, across all stores.
class Ledger {
 public:
  Ledger(std::vector<Item>& items, Pulse& pulse) {
    for (Item& item : items) {
      for (const Path& need : item.model.needs) {
        for (const Path& file : files_under(need)) enter(item, file);
      }
      ++pulse.files;
    }
  }

  std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const auto& [id, file] : files_) sum += file.bytes;
    return sum;
  }

  void settle(Item& item, const Sorter& sorter) const {
    for (const Path& part : item.model.parts) {
      if (!item.model.doubt.empty() || is_needed_by_another(part, item)) continue;
      std::error_code error;
      if (!std::filesystem::exists(std::filesystem::symlink_status(part, error))) continue;
      const Judgement judgement = sorter.judge(part);
      if (judgement.sort != Sort::barred) item.paths.push_back(part);
    }
    for (const auto& [id, file] : files_) {
      if (!file.users.contains(&item)) continue;
      item.bytes += file.bytes;
      for (const Item* user : file.users) {
        if (user != &item) item.shares_with.insert(shown(user->model.name));
      }
      const auto goes = [&](const Path& name) {
        return std::ranges::any_of(item.paths, [&](const Path& path) { return is_within(name, path); });
      };
      if (file.names.size() == file.links && std::ranges::all_of(file.names, goes)) item.freed += file.bytes;
    }
  }

 private:
  struct File {
    std::uint64_t bytes = 0;
    std::uint64_t links = 0;
    std::set<Path> names;
    std::set<const Item*> users;
  };

  void enter(const Item& item, const Path& path) {
    const Path real = resolved(path);
    struct stat status {};
    if (::stat(real.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    File& file = files_[{status.st_dev, status.st_ino}];
    file.bytes = status.st_blocks * kBlockBytes;
    file.links = status.st_nlink;
    file.names.insert(real);
    file.users.insert(&item);
    if (item.model.kind != Holding::model) return;
    needed_.emplace(real, &item);
    // A link may lead through another model's link.
    std::error_code no_link;
    const Path step = (path.parent_path() / std::filesystem::read_symlink(path, no_link)).lexically_normal();
    if (!no_link) needed_.emplace(step, &item);
  }

  bool is_needed_by_another(const Path& part, const Item& item) const {
    for (auto at = needed_.lower_bound(part); at != needed_.end() && is_within(at->first, part); ++at) {
      if (at->second != &item) return true;
    }
    return false;
  }

  std::map<std::pair<dev_t, ino_t>, File> files_;
  std::multimap<Path, const Item*> needed_;
};

json::object describe(const Item& item) {
  json::object object{{"source", item.model.source},      {"name", shown(item.model.name)},
                      {"kind", name_of(item.model.kind)}, {"bytes", item.bytes},
                      {"size", size_text(item.bytes)},    {"freed_bytes", item.freed}};
  put_list(object, "paths", item.paths, kMostPaths, shown_path);
  if (!item.shares_with.empty())
    put_list(object, "shares_with", item.shares_with, kMostPaths, std::identity());
  if (item.paths.empty())
    object["note"] = item.model.doubt.empty()
                         ? "Another model needs its files, or they are out of the Trash's reach."
                         : item.model.doubt;
  return object;
}

}  // namespace

json::object survey_ai_space(const Ground& ground, std::int64_t limit, Pulse& pulse) {
  std::vector<Item> items;
  std::set<Path> seen;
  for (ModelStore store : ground.places.model_stores) {
    store.folder = resolved(store.folder);
    if (!seen.insert(store.folder).second) continue;
    for (Model& model : models_in(store)) items.push_back({std::move(model)});
  }
  const Sorter sorter(ground.places, ground.disk);
  const Ledger ledger(items, pulse);
  for (Item& item : items) ledger.settle(item, sorter);

  std::uint64_t bytes = ledger.bytes();
  for (const AgentFolder& agent : ground.places.agent_folders) {
    const Path folder = resolved(agent.folder);
    const std::uint64_t size = ground.disk.measure({folder}, {}, pulse).front().bytes;
    bytes += size;
    Item& item = items.emplace_back(
        Item{{agent.source, folder, agent.transcripts ? Holding::transcripts : Holding::cache}, size});
    if (agent.transcripts) {
      item.model.doubt = "These are the user's own conversations, not a cache.";
    } else if (sorter.judge(folder).sort == Sort::cache) {
      item.paths = {folder};
      item.freed = size;
    }
  }
  std::erase_if(items, [](const Item& item) { return item.bytes == 0; });
  sort_largest_first(items, &Item::bytes);

  json::object report{{"bytes", bytes}, {"size", size_text(bytes)}};
  put_list(report, "items", items, limit, describe);
  report["note"] = items.empty() ? "No model store or agent cache was found."
                                 : "The total counts a shared file once. Orphaned blobs include downloads "
                                   "that are under way. Raise limit for what is left out.";
  return report;
}

}  // namespace deskgate::tools::system
