#include "tools/filetools/staging.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/failure.h"
#include "tools/filetools/names.h"

namespace deskgate::tools::filetools {
namespace {

constexpr std::string_view kStagingPrefix = ".deskgate-unfinished-";

}  // namespace

namespace fs = std::filesystem;

fs::path Staging::place_for(const fs::path& output) {
  return output.parent_path() / fmt::format("{}{}", kStagingPrefix, random_hex(8));
}

void Staging::sweep(const fs::path& place) {
  std::error_code ignored;
  if (place.filename().string().starts_with(kStagingPrefix)) fs::remove_all(place, ignored);
}

Staging::Staging(fs::path place) : place_(std::move(place)) {
  fs::create_directory(place_);
  // A memory stick has no permissions to set.
  std::error_code ignored;
  fs::permissions(place_, fs::perms::owner_all, ignored);
}

fs::path Staging::results(std::size_t job) const {
  return folder(fmt::format("results-{}", job));
}

fs::path Staging::scratch(std::size_t job) const {
  return folder(fmt::format("scratch-{}", job));
}

fs::path Staging::folder(const std::string& name) const {
  fs::create_directory(place_ / name);
  return place_ / name;
}

std::vector<Made> Staging::publish(std::size_t jobs, const fs::path& output, bool keep_private) const {
  fs::path all = folder("all");
  Names names;
  for (std::size_t job = 0; job < jobs; ++job) {
    for (const fs::path& result : std::set<fs::path>(fs::directory_iterator(results(job)), {})) {
      fs::rename(result, all / names.take(result.filename()));
    }
  }
  // Nobody wants a folder that holds only a folder.
  const std::vector<fs::directory_entry> top(fs::directory_iterator(all), {});
  if (top.size() == 1 && fs::is_directory(top[0].symlink_status())) all = top[0];

  std::vector<Made> made;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(all)) {
    // Whatever a hostile file made of the worker, no link reaches the user's folders.
    if (entry.is_symlink() || entry.is_other())
      fail(Code::failed, "The tool made something that is not a file.");
    if (entry.is_regular_file()) made.push_back({entry.path().lexically_relative(all), entry.file_size()});
  }
  std::ranges::sort(made, {}, &Made::name);

  std::error_code ignored;
  if (keep_private) fs::permissions(all, fs::perms::owner_all, ignored);
  // Renaming onto a folder succeeds only if that is empty, so nothing is ever replaced.
  fs::rename(all, output);
  return made;
}

}  // namespace deskgate::tools::filetools
