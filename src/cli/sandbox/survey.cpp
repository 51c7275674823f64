#include "cli/sandbox/survey.h"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "base/text.h"
#include "cli/sandbox/system.h"
#include "http/address.h"

namespace deskgate::cli::sandbox {
namespace {

namespace fs = std::filesystem;

// An empty folder under one of these names disturbs no program, and git does not see it.
constexpr std::array kReservedNames{".claude",   ".codex",    ".cursor", ".gemini",
                                    ".mcp.json", ".opencode", ".vscode", ".zed"};
constexpr std::array kOtherNames{"opencode.json", "opencode.jsonc", ".devcontainer",
                                 ".idea",         ".githooks",      ".husky"};
constexpr std::array kHookLists{".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml",
                                "lefthook-local.yml"};
constexpr std::array kRepositoryParts{"hooks", "config", "config.worktree", "commondir"};
// Those that git writes by itself, and that name no program, file or folder.
constexpr std::string_view kInertGitKeys =
    " repositoryformatversion objectformat refstorage filemode bare logallrefupdates ignorecase symlinks "
    "precomposeunicode autocrlf eol name email url fetch tagopt mirror promisor partialclonefilter remote "
    "merge "
    "rebase defaultbranch gpgsign active worktreeconfig sparsecheckout sparsecheckoutcone sparse ";

// A linked worktree's own folder is a repository that is not whole.
bool is_whole_repository(const auto& has) {
  return has("objects") && has("refs");
}

bool is_repository(const auto& has) {
  return is_whole_repository(has) || (has("commondir") && has("HEAD"));
}

// The keys and values of a git configuration, without their sections.
std::multimap<std::string, std::string> git_settings(const fs::path& file) {
  std::multimap<std::string, std::string> settings;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return settings;
  std::istringstream lines(small_text(file).value_or("unreadable"));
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

// A linked worktree has its repository's settings, but looks for a relative `core.hooksPath` in its own
// folder.
std::vector<fs::path> hooks_of_worktree(const fs::path& folder) {
  const fs::path own = target_of_pointer(folder / ".git");
  if (own.empty()) return {};
  const fs::path common = target_of_pointer(own / "commondir");
  std::vector<fs::path> hooks;
  for (const auto& [key, value] : git_settings((common.empty() ? own : common) / "config")) {
    const fs::path path = (folder / value / "").lexically_normal().parent_path();
    if (key == "hookspath" && path != folder && is_within(path, folder)) hooks.push_back(path);
  }
  return hooks;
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
    const auto has = [&](const char* name) { return entries.contains(name); };
    if (is_repository(has)) add_repository(folder, is_whole_repository(has));
    if (has(".git"))
      std::ranges::for_each(hooks_of_worktree(folder), [&](const fs::path& hooks) { guard(hooks); });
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
    for (const char* name : kRepositoryParts) {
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
  return repositories.contains(target_of_pointer(file));
}

fs::path target_of_pointer(const fs::path& file) {
  constexpr std::string_view kLabel = "gitdir: ";
  std::error_code error;
  if ((file.filename() != ".git" && file.filename() != "commondir") || fs::is_symlink(file, error)) return {};
  std::optional<std::string> target = small_text(file);
  if (!target) return {};
  if (file.filename() == ".git" && target->starts_with(kLabel)) target->erase(0, kLabel.size());
  target->erase(target->find_last_not_of("\r\n") + 1);
  return (fs::weakly_canonical(file.parent_path() / target->c_str(), error) / "").parent_path();
}

bool is_sign_of_git(const fs::path& name) {
  return name == ".git" || name == "refs" || name == "commondir";
}

std::vector<fs::path> read_by_git(const fs::path& folder) {
  std::error_code absent;
  const auto has = [&](const char* name) { return fs::exists(fs::symlink_status(folder / name, absent)); };
  std::vector<fs::path> paths = hooks_of_worktree(folder);
  if (!fs::is_directory(fs::symlink_status(folder / ".git", absent))) paths.push_back(folder / ".git");
  if (!is_repository(has)) return paths;
  for (const char* name : kRepositoryParts) paths.push_back(folder / name);
  return paths;
}

std::vector<fs::path> hook_lists_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  paths.reserve(kHookLists.size());
  for (const char* name : kHookLists) paths.push_back(folder / name);
  return paths;
}

bool is_guarded_name(const fs::path& name) {
  const auto is_it = [&](const char* guarded) { return name.native() == guarded; };
  return std::ranges::any_of(kReservedNames, is_it) || std::ranges::any_of(kOtherNames, is_it) ||
         std::ranges::any_of(kHookLists, is_it);
}

bool is_inert(const fs::path& guarded) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(guarded, error);
  if (fs::is_directory(status)) {
    const auto is_sample = [](const fs::path& file) { return file.extension() == ".sample"; };
    return std::ranges::all_of(fs::directory_iterator(guarded, error), is_sample) && !error;
  }
  const auto is_inert_key = [](const auto& setting) {
    const std::string& key = setting.first;
    return key.empty() || (is_word(key, "") && kInertGitKeys.find(' ' + key + ' ') != std::string_view::npos);
  };
  return fs::is_regular_file(status) && guarded.stem() == "config" &&
         std::ranges::all_of(git_settings(guarded), is_inert_key);
}

}  // namespace deskgate::cli::sandbox
