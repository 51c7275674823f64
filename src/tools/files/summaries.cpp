// life_admin and tax_papers.
#include <algorithm>

#include "tools/files/answers.h"
#include "tools/numbers/paths.h"
#include "tools/papers/dates.h"

namespace deskgate::tools::files {
namespace {

using enum papers::Kind;

json::array sensitive_kinds(const papers::Paper& paper) {
  json::array kinds;
  for (const numbers::Kind kind : paper.sensitive) kinds.emplace_back(name_of(kind));
  return kinds;
}

}  // namespace

json::object life_admin(const Index& index, const api::LifeAdmin& request, const std::string& today) {
  constexpr int kSoonInDays = 180;
  constexpr std::size_t kMostSoon = 100;
  const std::initializer_list<papers::Kind> kinds{passport, id_card, licence, insurance, lease, warranty};
  const Shelf shelf(index);
  std::vector<const Filed*> listed;
  std::vector<const Filed*> others;
  for (const Filed& filed : shelf.papers) {
    if (is_one_of(*filed.paper, kinds)) {
      listed.push_back(&filed);
    } else if (!filed.paper->sensitive.empty()) {
      others.push_back(&filed);
    }
  }
  // What will expire, the soonest first; then what has no date; then what has expired.
  std::ranges::stable_sort(listed, {}, [&](const Filed* filed) {
    const std::string_view expires = filed->paper->expires;
    return std::pair(expires < today, expires);
  });
  const auto describe = [&](const Filed* filed) {
    const papers::Paper& paper = *filed->paper;
    json::object one{{"path", numbers::mask_path(filed->path)},
                     {"kind", or_null(paper.kind ? name_of(*paper.kind) : "")}};
    if (!paper.expires.empty())
      one.insert({{"expires", paper.expires}, {"days_left", papers::days_between(today, paper.expires)}});
    one["sensitive"] = sensitive_kinds(paper);
    return one;
  };
  const auto page = [&](const std::vector<const Filed*>& all, json::object& into) {
    json::array part;
    for (auto [place, end] = page_of(all.size(), request.paging, into); place < end; ++place)
      part.push_back(describe(all[place]));
    return part;
  };

  json::object result{{"today", today}};
  json::array listed_part = page(listed, result);
  result["papers"] = std::move(listed_part);
  json::array soon;
  for (const Filed* filed : listed) {
    const std::string& expires = filed->paper->expires;
    if (expires < today || papers::days_between(today, expires) > kSoonInDays || soon.size() == kMostSoon)
      break;
    soon.push_back(describe(filed));
  }
  result["expiring_soon"] = std::move(soon);
  json::object holders;
  json::array others_part = page(others, holders);
  holders["files"] = std::move(others_part);
  result["other_sensitive"] = std::move(holders);
  shelf.add_doubts(result, kinds);
  add_progress(result, shelf.progress);
  return result;
}

json::object tax_papers(const Index& index, const api::TaxPapers& request) {
  const Shelf shelf(index);
  std::vector<const Filed*> listed;
  for (const Filed& filed : shelf.papers) {
    if (filed.paper->kind == tax_form && request.year.value_or(filed.paper->year) == filed.paper->year)
      listed.push_back(&filed);
  }
  std::ranges::stable_sort(listed, std::greater(), [](const Filed* filed) { return filed->paper->year; });
  json::object result;
  json::array forms;
  for (auto [place, end] = page_of(listed.size(), request.paging, result); place < end; ++place) {
    const auto& [path, paper] = *listed[place];
    json::object form{{"path", numbers::mask_path(path)}, {"kind", name_of(tax_form)}};
    if (paper->year != 0) form["year"] = paper->year;
    if (!paper->issuer.empty()) form["issuer"] = paper->issuer;
    forms.push_back(std::move(form));
  }
  result["papers"] = std::move(forms);
  shelf.add_doubts(result, {tax_form});
  add_progress(result, shelf.progress);
  return result;
}

}  // namespace deskgate::tools::files
