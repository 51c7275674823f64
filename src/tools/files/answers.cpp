#include "tools/files/answers.h"

#include <algorithm>

#include "base/failure.h"
#include "base/pattern.h"
#include "tools/numbers/paths.h"
#include "tools/papers/dates.h"

namespace deskgate::tools::files {
namespace {

std::string end_of_period(const std::string& given, bool last) {
  static const RE2 kDate(R"((\d{4})(?:-(\d\d)(?:-(\d\d))?)?)");
  std::string year;
  std::string month;
  std::string day;
  std::string iso;
  if (full_match(given, kDate, &year, &month, &day)) {
    iso = papers::iso_date(std::stoi(year), month.empty() ? 1 : std::stoi(month),
                           day.empty() ? 1 : std::stoi(day));
  }
  if (!iso.starts_with(given) || iso.empty()) {
    fail(Code::invalid_params,
         "`{}` is no date. Write a day, a month or a year, as in 2026-03-15, 2026-03 or 2026.", given);
  }
  return last && day.empty()
             ? papers::months_after(year + "-01-31", month.empty() ? 11 : std::stoi(month) - 1)
             : iso;
}

}  // namespace

Period::Period(const std::optional<std::string>& first, const std::optional<std::string>& last) {
  if (first) from = end_of_period(*first, false);
  if (last) to = end_of_period(*last, true);
  if (to < from) fail(Code::invalid_params, "The period ends on {}, before it starts on {}.", to, from);
}

Shelf::Shelf(const Index& index) {
  progress = index.look([&](const Folders& folders, const Progress& now) {
    for (const auto& [path, folder] : folders) {
      for (const Entry& entry : folder.entries) {
        if (entry.paper() != nullptr) papers.push_back({path_in(path, entry.name), entry.reading->paper});
      }
    }
    return now;
  });
  std::ranges::sort(papers, {}, &Filed::path);
}

void Shelf::add_doubts(json::object& result, std::initializer_list<papers::Kind> kinds) const {
  constexpr std::size_t kMostDoubts = 50;
  json::array doubts;
  std::size_t count = 0;
  for (const bool recognised : {true, false}) {
    for (const auto& [path, paper] : papers) {
      const bool belongs = recognised ? is_one_of(*paper, kinds) : !paper->kind;
      if (paper->doubt.empty() || !belongs || ++count > kMostDoubts) continue;
      doubts.push_back({{"path", numbers::mask_path(path)},
                        {"kind", or_null(recognised ? name_of(*paper->kind) : "")},
                        {"why", paper->doubt}});
    }
  }
  result["needs_a_look"] = std::move(doubts);
  if (count > kMostDoubts) result["more_need_a_look"] = count - kMostDoubts;
}

bool is_one_of(const papers::Paper& paper, std::initializer_list<papers::Kind> kinds) {
  return paper.kind && std::ranges::find(kinds, *paper.kind) != kinds.end();
}

json::value or_null(std::string_view text) {
  return text.empty() ? json::value() : json::value(text);
}

std::pair<std::size_t, std::size_t> page_of(std::size_t count, const api::Paging& paging,
                                            json::object& result) {
  const std::size_t first = std::min<std::size_t>(paging.offset, count);
  const std::size_t end = std::min<std::size_t>(first + paging.limit, count);
  result["count"] = count;
  if (end < count) result["left_out"] = fmt::format("{} more. Call again with offset {}.", count - end, end);
  return {first, end};
}

void add_progress(json::object& result, const Progress& progress) {
  result["indexing"] = progress.indexing();
  if (!progress.indexing()) return;
  result["progress"] = {{"listing_folders", progress.listing},
                        {"files_found", progress.files},
                        {"documents_to_read", progress.unread}};
}

}  // namespace deskgate::tools::files
