#include "tools/system/storage/move_to_trash.h"

#include <fmt/ranges.h>

#include "api/system.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/system/shared/report.h"
#include "tools/system/storage/sorter.h"

namespace deskgate::tools::system {
namespace {

namespace fs = std::filesystem;

struct Candidate : Chosen {
  fs::file_type type = fs::file_type::none;
  Judgement judgement;
  std::uint64_t file_count = 0;
  bool partly_unreadable = false;

  std::string_view noun() const {
    if (type == fs::file_type::symlink) return "link";
    return type == fs::file_type::directory ? "folder" : "file";
  }
};

// Links among its parents are resolved. One at its end is the item.
Path item_at(const Path& path) {
  std::error_code error;
  const bool names_itself = !is_among(path.filename().native(), ". ..");
  Path item =
      names_itself ? fs::canonical(path.parent_path(), error) / path.filename() : fs::canonical(path, error);
  if (error || !fs::exists(fs::symlink_status(item, error)))
    fail(Code::not_found, "Cannot find {}: {}.{}", shown_path(path), error.message(),
         path.native().find('*') == std::string::npos ? "" : " Name each item: wildcards are not expanded.");
  return item;
}

// What lies in another of them goes with that.
std::vector<Path> outermost(std::vector<Path> paths) {
  std::ranges::sort(paths);
  std::vector<Path> kept;
  for (Path& path : paths) {
    if (kept.empty() || !is_within(path, kept.back())) kept.push_back(std::move(path));
  }
  return kept;
}

[[noreturn]] void bar(const Path& path, std::string_view why) {
  fail(Code::blocked,
       "{} {}. Only personal files, caches and build output under the home folder can go to the Trash.",
       shown_path(path), why);
}

std::vector<Candidate> examine(const Ground& ground, Trash& trash, const std::vector<std::string>& given,
                               Pulse& pulse) {
  const Sorter sorter(ground.places, ground.disk);
  std::vector<Path> paths;
  paths.reserve(given.size());
  for (const std::string& one : given) paths.push_back(item_at(ground.places.expand(one)));
  paths = outermost(std::move(paths));

  std::vector<Candidate> candidates;
  for (const Path& path : paths) {
    Candidate& candidate =
        candidates.emplace_back(Candidate{{path}, fs::symlink_status(path).type(), sorter.judge(path)});
    if (candidate.judgement.sort == Sort::barred) bar(path, candidate.judgement.why);
    try {
      candidate.held = trash.hold(path);
    } catch (const Failure& failure) {
      fail(failure.code(), "{} cannot go to the Trash: {}.", shown_path(path), failure.what());
    }
    ++pulse.files;
  }
  const std::vector<Usage> usages =
      ground.disk.measure(paths, {.notable = 1, .by_entry = is_credential}, pulse);
  for (std::size_t at = 0; at < paths.size(); ++at) {
    const Usage& usage = usages[at];
    if (usage.mounts.count > 0)
      bar(paths[at], "has another filesystem mounted in it, at " + shown_path(usage.mounts.paths[0]));
    // Packages come with keys for their tests.
    if (!usage.notable.empty() && candidates[at].judgement.sort == Sort::personal)
      bar(paths[at], "holds credentials, in " + shown_path(usage.notable[0].path));
    candidates[at].bytes = usage.bytes;
    candidates[at].file_count = usage.file_count;
    candidates[at].partly_unreadable = usage.unreadable.count > 0;
  }
  sort_largest_first(candidates, &Candidate::bytes);
  return candidates;
}

// "2 folders, 640 MB".
std::string sum_of(const std::vector<Candidate>& candidates) {
  std::uint64_t bytes = 0;
  std::string_view noun = candidates[0].noun();
  for (const Candidate& candidate : candidates) {
    bytes += candidate.bytes;
    if (candidate.noun() != noun) noun = "item";
  }
  return fmt::format("{}, {}", count_of(candidates.size(), noun), size_text(bytes));
}

gate::Notice notice_of(const std::vector<Candidate>& candidates) {
  gate::Notice notice{.title = "Trash " + sum_of(candidates),
                      .icon = "user-trash",
                      .note =
                          "Nothing is deleted. The space is freed once you empty the Trash, or choose Delete "
                          "for good in History."};
  for (const Candidate& candidate : candidates) {
    std::vector<std::string> facts{(candidate.partly_unreadable ? "at least " : "") +
                                   size_text(candidate.bytes)};
    if (candidate.type == fs::file_type::directory) facts.push_back(count_of(candidate.file_count, "file"));
    if (candidate.type == fs::file_type::symlink) facts.emplace_back("only the link");
    if (candidate.judgement.sort != Sort::personal)
      facts.emplace_back(candidate.judgement.sort == Sort::cache ? "cache" : "build output");
    notice.details.push_back(
        {fmt::format("{}  ({})", candidate.path.native(), fmt::join(facts, ", ")), candidate.judgement.why});
    if (candidate.judgement.sort == Sort::personal)
      notice.warnings = {
          "This includes personal files, which nothing will make again. History can put them back."};
  }
  return notice;
}

// A cache may grow meanwhile. Personal files must be the very ones that the user weighed.
void require_unchanged(const std::vector<Candidate>& before, const std::vector<Candidate>& now) {
  const auto weight_of = [](const Candidate& one) { return std::pair(one.file_count, size_text(one.bytes)); };
  for (const Candidate& old : before) {
    const auto fresh = std::ranges::find(now, old.path, &Candidate::path);
    const bool same = fresh != now.end() && old.held->is_in_place() && fresh->judgement == old.judgement &&
                      (old.judgement.sort != Sort::personal || weight_of(*fresh) == weight_of(old));
    if (!same) fail(Code::stale, "{} is no longer what the card showed.", shown_path(old.path));
  }
}

}  // namespace

void add_move_to_trash(gate::Toolbox& toolbox, const Trashing& trashing) {
  toolbox.add<api::MoveToTrash>([&trashing](const api::MoveToTrash& args, gate::Inquiry& inquiry) {
    inquiry.target = shown(fmt::format("{}", fmt::join(args.paths, ", ")));
    const auto look = [&trashing, paths = args.paths, place = shorten(inquiry.target, 300),
                       stop = inquiry.stop] {
      return trashing.watchdog.run(place, {stop},
                                   [ground = trashing.ground, &trash = trashing.trash, paths](Pulse& pulse) {
                                     return examine(ground, trash, paths, pulse);
                                   });
    };
    const std::vector<Candidate> candidates = look();
    const auto recheck = [look, candidates] {
      std::vector<Candidate> now;
      try {
        now = look();
      } catch (const Failure& failure) {
        const bool changed = failure.code() == Code::not_found || failure.code() == Code::blocked;
        fail(changed ? Code::stale : failure.code(), "After the card was answered: {}", failure.what());
      }
      require_unchanged(candidates, now);
    };
    return gate::Plan{
        .notice = notice_of(candidates),
        .audit = {{"items", candidates.size()}},
        .recheck = recheck,
        .run = [&trashing, candidates](gate::Permit permit) {
          return trashing.bin.move({candidates.begin(), candidates.end()}, sum_of(candidates), permit);
        }};
  });
}

}  // namespace deskgate::tools::system
