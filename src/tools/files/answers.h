// The four free reads, and what their results share.
#pragma once

#include <span>

#include "api/files.h"
#include "tools/files/index.h"

namespace deskgate::tools::files {

// Whole days, both ends included.
struct Period {
  // Each end is a day, a month or a year. Throws invalid_params.
  Period(const std::optional<std::string>& first, const std::optional<std::string>& last);

  std::string from = "1900-01-01";
  std::string to = "2199-12-31";
};

// `folder` is a masked path, or empty.
json::object search_files(const Index& index, const api::SearchFiles& search, const std::string& folder);
json::object life_admin(const Index& index, const api::LifeAdmin& request, const std::string& today);
json::object spending(const Index& index, const api::Spending& request);
json::object tax_papers(const Index& index, const api::TaxPapers& request);

struct Filed {
  // Not masked.
  std::string path;
  std::shared_ptr<const papers::Paper> paper;
};

// Every file of which there is something to say, by path.
struct Shelf {
  explicit Shelf(const Index& index);

  // Adds `needs_a_look`: papers of these kinds with a doubt, then files that could not be read.
  void add_doubts(json::object& result, std::initializer_list<papers::Kind> kinds) const;

  std::vector<Filed> papers;
  Progress progress;
};

bool is_one_of(const papers::Paper& paper, std::initializer_list<papers::Kind> kinds);
// Null for what is not known.
json::value or_null(std::string_view text);

// The places from `paging.offset` on, of `count` in all. Adds `count`, and says what is left out.
std::pair<std::size_t, std::size_t> page_of(std::size_t count, const api::Paging& paging,
                                            json::object& result);
// Adds `indexing`, and the progress while that is true.
void add_progress(json::object& result, const Progress& progress);

}  // namespace deskgate::tools::files
