#include <algorithm>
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
    for (const std::string& word : words_) pairs_ |= pairs_in(word);
    for (const std::string_view word : papers::matches(query, kWord)) {
      if (word.find_first_of("*?") == std::string::npos) continue;
      std::string pattern = RE2::QuoteMeta(piece_of(word));
      RE2::GlobalReplace(&pattern, R"(\\\*)", R"(\\C*)");
      RE2::GlobalReplace(&pattern, R"(\\\?)", ".");
      globs_.emplace_back(pattern);
    }
  }

  // Calls `found` with the key of each file that passes.
  void run(const Folder& folder, const auto& found) const {
    if (!words_.empty() && !folder.trigrams.may_hold(words_[0])) return;
    const bool needs_entry = search_.min_size || search_.max_size || type_ || kind_;
    for (const Key& key : folder.keys) {
      if ((key.pairs & pairs_) != pairs_ || key.modified < earliest_ || key.modified > latest_) continue;
      if ((!needs_entry || passes(folder.entry_of(key))) && fits(folder.name_of(key))) found(key);
    }
  }

  bool has_a_word_of(std::string_view name) const {
    return std::ranges::any_of(words_,
                               [&](const std::string& word) { return name.find(word) != std::string::npos; });
  }

 private:
  bool passes(const Entry& entry) const {
    return entry.size >= search_.min_size.value_or(0) &&
           entry.size <= search_.max_size.value_or(entry.size) &&
           entry.type.type == type_.value_or(entry.type.type) &&
           (!kind_ || (entry.paper() != nullptr && entry.paper()->kind == kind_));
  }

  bool fits(std::string_view name) const {
    return std::ranges::all_of(
               words_, [&](const std::string& word) { return name.find(word) != std::string::npos; }) &&
           std::ranges::all_of(globs_, [&](const RE2& glob) { return full_match(name, glob); });
  }

  const api::SearchFiles& search_;
  std::optional<api::FileType> type_;
  std::optional<papers::Kind> kind_;
  std::int64_t earliest_ = std::numeric_limits<std::int64_t>::min();
  std::int64_t latest_ = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> words_;
  std::uint64_t pairs_ = 0;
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

// People name the folder "Trip", and leave the photos in it as the camera named them.
void suggest_folders(const Folders& folders, const Filter& filter, json::object& result) {
  constexpr std::size_t kMost = 10;
  json::array named;
  for (auto known = folders.begin(); known != folders.end() && named.size() < kMost; ++known) {
    const std::string& path = known->second.masked_path;
    if (filter.has_a_word_of(papers::plain(std::string_view(path).substr(path.rfind('/') + 1))))
      named.emplace_back(path);
  }
  result["hint"] = named.empty() ? "Only file names are matched, never text. Try fewer words, or `kind`."
                                 : "No file's name fits, but these folders' do. Search one with `folder`.";
  if (!named.empty()) result["folders"] = std::move(named);
}

}  // namespace

json::object search_files(const Index& index, const api::SearchFiles& search, const std::string& folder) {
  const Filter filter(search);
  const std::string inside = path_in(folder, "");
  const auto most = static_cast<std::size_t>(search.paging.offset + search.paging.limit);
  return index.look([&](const Folders& folders, const Progress& progress) {
    // The newest so far, thinned out now and then.
    std::vector<Hit> best;
    std::int64_t to_beat = std::numeric_limits<std::int64_t>::min();
    const auto keep_newest = [&] {
      if (best.size() <= most) return;
      std::nth_element(best.begin(), best.begin() + static_cast<std::ptrdiff_t>(most), best.end());
      to_beat = best[most].modified;
      best.resize(most);
    };
    std::size_t count = 0;
    for (const auto& known : folders) {
      if (!folder.empty() && !path_in(known.second.masked_path, "").starts_with(inside)) continue;
      filter.run(known.second, [&](const Key& key) {
        if (key.modified > to_beat)
          best.push_back({key.modified, count, &known.first, &known.second.entry_of(key)});
        ++count;
        if (best.size() >= 4 * most) keep_newest();
      });
    }
    keep_newest();
    std::sort(best.begin(), best.end());
    json::object result{{"files", nullptr}};
    json::array files;
    for (auto [place, end] = page_of(count, search.paging, result); place < end; ++place)
      files.push_back(describe(best[place]));
    result["files"] = std::move(files);
    if (count == 0 && !search.query.empty()) suggest_folders(folders, filter, result);
    add_progress(result, progress);
    return result;
  });
}

}  // namespace deskgate::tools::files
