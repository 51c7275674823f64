#include "tools/system/storage/storage.h"

#include "api/system.h"
#include "base/size.h"
#include "tools/system/shared/report.h"
#include "tools/system/storage/sorter.h"

namespace deskgate::tools::system {
namespace {

constexpr std::size_t kMostCandidates = 300;

json::object describe(const Sized& item) {
  return {{"path", shown_path(item.path)}, {"bytes", item.bytes}, {"size", size_text(item.bytes)}};
}

void put_examples(json::object& report, std::string_view name, const Examples& examples) {
  json::array paths;
  for (const Path& path : examples.paths) paths.emplace_back(shown_path(path));
  if (examples.count > 0) report[name] = {{"count", examples.count}, {"paths", paths}};
}

// The largest come first, so a folder comes before those in it, which it stands for.
json::array disposable_among(const std::vector<Sized>& candidates, const Ground& ground, std::int64_t limit) {
  const Sorter sorter(ground.places, ground.disk);
  std::vector<Path> taken;
  json::array found;
  for (const Sized& candidate : candidates) {
    const auto holds_it = [&](const Path& folder) { return is_within(candidate.path, folder); };
    if (std::ssize(found) == limit || std::ranges::any_of(taken, holds_it)) continue;
    const Sort sort = sorter.judge(candidate.path).sort;
    if (sort != Sort::cache && sort != Sort::build) continue;
    taken.push_back(candidate.path);
    found.emplace_back(describe(candidate)).get_object()["kind"] = name_of(sort);
  }
  return found;
}

json::object survey(const Ground& ground, const std::string& given, std::int64_t limit, Pulse& pulse) {
  std::error_code error;
  const Path path = std::filesystem::canonical(ground.places.expand(given), error);
  if (error) fail(Code::not_found, "Cannot measure {}: {}.", shown(given), error.message());
  const Interest interest{static_cast<std::size_t>(limit), kMostCandidates, is_disposable_name,
                          is_build_marker};
  const Usage usage = ground.disk.measure({path}, interest, pulse).front();

  json::object report = describe({path, usage.bytes});
  report["file_count"] = usage.file_count;
  put_list(report, "folders", usage.subfolders, limit, describe);
  if (usage.subfolder_count > usage.subfolders.size())
    report["folders_left_out"] = usage.subfolder_count - usage.subfolders.size();
  put_list(report, "files", usage.files, limit, describe);
  report["caches"] = disposable_among(usage.notable, ground, limit);
  put_examples(report, "unreadable", usage.unreadable);
  put_examples(report, "other_mounts", usage.mounts);
  report["note"] = fmt::format("Lists hold the largest only: raise limit, or measure a folder, for more.{}",
                               usage.unreadable.count + usage.mounts.count > 0
                                   ? " What is unreadable or on other mounts is not counted."
                                   : "");
  return report;
}

Watcher watcher_of(const gate::Permit& permit) {
  return {permit.stop(), [&permit](std::string_view message) { permit.progress(message); }};
}

}  // namespace

json::object Storage::measure(const std::string& path, std::int64_t limit, const Watcher& watcher) const {
  return watchdog_.run(shown(path), watcher, [ground = ground_, path, limit](Pulse& pulse) {
    return survey(ground, path, limit, pulse);
  });
}

json::object Storage::ai_space(std::int64_t limit, const Watcher& watcher) const {
  return watchdog_.run("a folder of models", watcher, [ground = ground_, limit](Pulse& pulse) {
    return survey_ai_space(ground, limit, pulse);
  });
}

void add_storage_reads(gate::Toolbox& toolbox, const Storage& storage) {
  toolbox.add<api::GetStorage>([&storage](const api::GetStorage& args, gate::Inquiry& inquiry) {
    inquiry.target = shown(args.path);
    return gate::Plan{.notice = {.target = args.path}, .run = [&storage, args](gate::Permit permit) {
                        return api::Result::of(storage.measure(args.path, args.limit, watcher_of(permit)));
                      }};
  });
  add_read<api::GetAiSpace>(toolbox, [&storage](const api::GetAiSpace& args, const gate::Permit& permit) {
    return storage.ai_space(args.limit, watcher_of(permit));
  });
}

}  // namespace deskgate::tools::system
