#include "cli/sandbox/survey.h"

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <map>

#include "base/text.h"
#include "cli/sandbox/system.h"
#include "http/address.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;

// An empty folder under one of these names disturbs no program, and git does not see it.
constexpr std::array kReservedNames{".claude",   ".codex",    ".cursor", ".gemini",
                                    ".mcp.json", ".opencode", ".vscode", ".zed"};
constexpr std::array kOtherNames{
    "opencode.json", "opencode.jsonc",          ".devcontainer", ".idea",         ".githooks",
    ".husky",        ".pre-commit-config.yaml", "lefthook.yml",  ".lefthook.yml", "lefthook-local.yml"};
constexpr std::array kInertGitKeys{"",
                                   "repositoryformatversion",
                                   "filemode",
                                   "bare",
                                   "logallrefupdates",
                                   "ignorecase",
                                   "symlinks",
                                   "name",
                                   "email",
                                   "url",
                                   "fetch",
                                   "remote",
                                   "merge"};

// The keys and values of a git configuration, without their sections.
std::multimap<std::string, std::string> git_settings(const fs::path& file) {
  std::multimap<std::string, std::string> settings;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return settings;
  std::ifstream lines(file);
  if (!lines) settings.emplace("unreadable", "");
  for (std::string whole; std::getline(lines, whole);) {
    std::string_view line = trim(whole);
    if (line.starts_with('[')) line = trim(line.substr(line.find(']') + 1));
    // A bracket in a section's quotes could hide the setting that follows it.
    if (line.find(']') != std::string_view::npos) settings.emplace("unclear", "");
    const std::string_view key = line.substr(0, line.find('='));
    std::string value(trim(line.substr(std::min(key.size() + 1, line.size()))));
    std::erase(value, '"');
    settings.emplace(http::lower_case(trim(key)), std::move(value));
  }
  return settings;
}

class Surveyor {
 public:
  Surveyor(Survey& survey, const fs::path& top) : survey_(survey), top_(top) {}

  // Packages bring editor settings by the thousand, which nothing reads there.
  void visit(const fs::path& folder, bool in_packages) {
    std::error_code error;
    std::map<fs::path, fs::file_type> entries;
    for (fs::directory_iterator each(folder, error), end; !error && each != end; each.increment(error)) {
      std::error_code gone;
      const bool is_plain = !each->is_symlink(gone) && each->is_regular_file(gone);
      entries[each->path().filename()] =
          is_plain ? fs::file_type::regular : each->symlink_status(gone).type();
    }
    if (error) survey_.unreadable.insert(folder);
    const bool is_whole = entries.contains("objects") && entries.contains("refs");
    if (is_whole || (entries.contains("commondir") && entries.contains("HEAD")))
      add_repository(folder, is_whole);
    for (const auto& [name, type] : entries) {
      const bool is_folder = type == fs::file_type::directory;
      if (type == fs::file_type::socket) survey_.sockets.insert(folder / name);
      if ((!in_packages && is_guarded_name(name)) || (name == ".git" && !is_folder)) guard(folder / name);
      if (is_folder) visit(folder / name, in_packages || name == "node_modules");
    }
  }

  // With whatever its links lead to: a git hook is often a link to a script in the project.
  void guard(const fs::path& path, bool reserve = false) {
    if (!is_within(path, top_) || path == top_) return;
    if (reserve) survey_.reserved.insert(path);
    if (!survey_.guarded.insert(path).second) return;
    std::error_code absent;
    guard(fs::weakly_canonical(path, absent));
    for (const fs::directory_entry& entry : fs::directory_iterator(path, absent)) {
      if (entry.is_symlink(absent) && entry.is_regular_file(absent)) guard(fs::canonical(entry, absent));
    }
  }

 private:
  // `commondir` would have git take its hooks and configuration from elsewhere, as a linked worktree does.
  void add_repository(const fs::path& folder, bool is_whole) {
    survey_.repositories.insert(folder);
    for (const char* name : {"hooks", "config", "config.worktree", "commondir"}) {
      guard(folder / name, is_whole || name == std::string_view("config.worktree"));
    }
    for (const auto& [key, value] : git_settings(folder / "config")) {
      const auto named = [&text = value](const fs::path& base) {
        return (base / text / "").lexically_normal().parent_path();
      };
      if (key == "hookspath" && !value.starts_with('~')) guard(named(folder.parent_path()), true);
      if (key == "path" && !value.starts_with('~')) guard(named(folder));
    }
  }

  Survey& survey_;
  const fs::path& top_;
};

}  // namespace

Survey::Survey(const fs::path& folder) {
  Surveyor surveyor(*this, folder);
  surveyor.visit(folder, false);
  if (repositories.contains(folder)) return;
  for (const char* name : kReservedNames) surveyor.guard(folder / name, true);
  if (!repositories.contains(folder / ".git")) surveyor.guard(folder / ".git", true);
}

bool Survey::points_to_repository(const fs::path& file) const {
  std::error_code error;
  if (file.filename() != ".git" && file.filename() != "commondir") return false;
  if (!fs::is_regular_file(fs::symlink_status(file, error)) || fs::file_size(file, error) > PATH_MAX)
    return false;
  std::ifstream stream(file);
  std::string target(std::istreambuf_iterator<char>(stream), {});
  constexpr std::string_view kLabel = "gitdir: ";
  if (file.filename() == ".git" && target.starts_with(kLabel)) target.erase(0, kLabel.size());
  target.erase(target.find_last_not_of("\r\n") + 1);
  return repositories.contains(fs::canonical(file.parent_path() / target, error));
}

bool is_guarded_name(const fs::path& name) {
  const auto is_it = [&](const char* guarded) { return name.native() == guarded; };
  return std::ranges::any_of(kReservedNames, is_it) || std::ranges::any_of(kOtherNames, is_it);
}

bool is_inert(const fs::path& guarded) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(guarded, error);
  if (fs::is_directory(status)) {
    const auto is_sample = [](const fs::path& file) { return file.extension() == ".sample"; };
    return std::ranges::all_of(fs::directory_iterator(guarded, error), is_sample) && !error;
  }
  const auto is_inert_key = [](const auto& setting) {
    return std::ranges::count(kInertGitKeys, setting.first) > 0;
  };
  return fs::is_regular_file(status) && guarded.stem() == "config" &&
         std::ranges::all_of(git_settings(guarded), is_inert_key);
}

}  // namespace deskgate::cli::sandbox
