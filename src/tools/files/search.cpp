
#include <algorithm>
#include <cstring>
#include <deque>

#include "base/date.h"
#include "base/failure.h"
#include "base/pattern.h"
#include "tools/files/answers.h"
#include "tools/numbers/paths.h"
#include "tools/papers/dates.h"
#include "tools/papers/lines.h"

namespace deskgate::tools::files {
namespace {

std::int64_t midnight_of(const std::string& day) {
  return std::int64_t{papers::days_between("1970-01-01", day)} * (24h / 1s);
}

class Filter {
 public:
  explicit Filter(const api::SearchFiles& search)
      : search_(search),
        type_(named<api::FileType>(search.type.value_or(""))),
        kind_(named<papers::Kind>(search.kind.value_or(""))) {
    static const RE2 kWord(R"(\S+)");
    static const RE2 kLiteral(R"([^\s*?]+)");
    const Period period(search.modified_from, search.modified_to);
    if (search.modified_from) earliest_ = midnight_of(period.from);
    if (search.modified_to) latest_ = midnight_of(period.to) + 24h / 1s - 1;
    if (search.query.find('/') != std::string::npos)
      fail(Code::invalid_params,
           "`query` matches names, which have no slash. To search in one place, give `folder`.");
    const std::string query = papers::plain(search.query);
    for (const std::string_view literal : papers::matches(query, kLiteral)) words_.emplace_back(literal);
    std::ranges::sort(words_, std::greater(), &std::string::size);
    for (const std::string_view word : papers::matches(query, kWord)) {
      if (word.find_first_of("*?") == std::string::npos) continue;
      std::string pattern = RE2::QuoteMeta(piece_of(word));
      RE2::GlobalReplace(&pattern, R"(\\\*)", R"(\\C*)");
      RE2::GlobalReplace(&pattern, R"(\\\?)", ".");
      globs_.emplace_back(pattern);
    }
  }

  // Calls `found` with each entry that passes.
  void run(const Folder& folder, const auto& found) const {
    if (!words_.empty() && !folder.trigrams.may_hold(words_[0])) return;
    const bool candidates_fit = words_.size() <= 1 && globs_.empty();
    for (auto entry = folder.entries.begin(); (entry = next_candidate(folder, entry)) != folder.entries.end();
         ++entry) {
      if (passes(*entry) && (candidates_fit || fits(folder.key_of(*entry)))) found(*entry);
    }
  }

 private:
  using Place = std::vector<Entry>::const_iterator;

  // Skips to the next name that has the longest word.
  Place next_candidate(const Folder& folder, Place from) const {
    if (words_.empty() || from == folder.entries.end()) return from;
    const std::string_view rest = std::string_view(folder.keys).substr(from->key);
    const auto* hit =
        static_cast<const char*>(::memmem(rest.data(), rest.size(), words_[0].data(), words_[0].size()));
    if (hit == nullptr) return folder.entries.end();
    // Step by step, since a common word's next hit is near, and halving would miss the cache each time.
    const auto is_past = [at = hit - folder.keys.data()](const Entry& entry) { return entry.key > at; };
    return std::find_if(from, folder.entries.end(), is_past) - 1;
  }

  bool passes(const Entry& entry) const {
    return entry.size >= search_.min_size.value_or(0) &&
           entry.size <= search_.max_size.value_or(entry.size) && entry.modified >= earliest_ &&
           entry.modified <= latest_ && entry.type.type == type_.value_or(entry.type.type) &&
           (!kind_ || (entry.paper() != nullptr && entry.paper()->kind == kind_));
  }

  bool fits(std::string_view key) const {
    return std::ranges::all_of(
               words_, [&](const std::string& word) { return key.find(word) != std::string::npos; }) &&
           std::ranges::all_of(globs_, [&](const RE2& glob) { return full_match(key, glob); });
  }

  const api::SearchFiles& search_;
  std::optional<api::FileType> type_;
  std::optional<papers::Kind> kind_;
  std::int64_t earliest_ = std::numeric_limits<std::int64_t>::min();
  std::int64_t latest_ = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> words_;
  std::deque<RE2> globs_;
};

struct Hit {
  std::int64_t modified;
  std::size_t place;
  const std::string* folder;
  const Entry* entry;

  bool operator<(const Hit& other) const {
    return std::tie(other.modified, place) < std::tie(modified, other.place);
  }
};

json::object describe(const Hit& hit) {
  const papers::Paper* paper = hit.entry->paper();
  const std::string_view type = name_of(hit.entry->type.type);
  return {{"path", numbers::mask_path(path_in(*hit.folder, hit.entry->name))},
          {"size", hit.entry->size},
          {"modified", iso8601(Date(std::chrono::seconds(hit.modified)))},
          {"kind", paper != nullptr && paper->kind ? name_of(*paper->kind) : type},
          {"type", type}};
}

}  // namespace

json::object search_files(const Index& index, const api::SearchFiles& search, const std::string& folder) {
  const Filter filter(search);
  const std::string inside = path_in(folder, "");
  const auto most = static_cast<std::size_t>(search.paging.offset + search.paging.limit);
  return index.look([&](const Folders& folders, const Progress& progress) {
    // The newest so far, thinned out now and then.
    std::vector<Hit> best;
    const auto keep_newest = [&] {
      const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(most, best.size()));
      std::nth_element(best.begin(), end, best.end());
      best.erase(end, best.end());
    };
    std::size_t count = 0;
    for (const auto& known : folders) {
      if (!folder.empty() && !path_in(known.second.masked_path, "").starts_with(inside)) continue;
      filter.run(known.second, [&](const Entry& entry) {
        best.push_back({entry.modified, count++, &known.first, &entry});
        if (best.size() >= 16 * most) keep_newest();
      });
    }
    keep_newest();
    std::sort(best.begin(), best.end());
    json::object result{{"files", nullptr}};
    json::array files;
    for (auto [place, end] = page_of(count, search.paging, result); place < end; ++place)
      files.push_back(describe(best[place]));
    result["files"] = std::move(files);
    add_progress(result, progress);
    return result;
  });
}

}  // namespace deskgate::tools::files
