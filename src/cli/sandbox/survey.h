// Finds, in a folder that is shared with the sandbox, whatever would lead out of it.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace deskgate::cli::sandbox {

struct Survey {
  using Paths = std::set<std::filesystem::path>;

  // What git, an agent or an editor would later run outside. Not all of it need exist.
  Paths guarded;
  // Of those, the ones worth a stand-in where they are missing.
  Paths reserved;
  // Git's own folders, which must stay where they are.
  Paths repositories;
  Paths sockets;
  Paths unreadable;

  explicit Survey(const std::filesystem::path& folder);

  // Whether it is one of git's pointers, as a worktree has, and leads to a repository that was found here.
  bool points_to_repository(const std::filesystem::path& file) const;
};

// Where one of git's pointers leads, which need not exist. Empty if the file is not such a pointer.
std::filesystem::path target_of_pointer(const std::filesystem::path& file);

// Whether git could take a folder that holds this name for a repository, or for a work tree.
bool is_sign_of_git(const std::filesystem::path& name);
// What git would run, or take its settings from, if it were started in this folder.
std::vector<std::filesystem::path> read_by_git(const std::filesystem::path& folder);
// The files from which hooks that are already installed take their commands.
std::vector<std::filesystem::path> hook_lists_in(const std::filesystem::path& folder);

// Whether agents or editors keep settings under that name.
bool is_guarded_name(const std::filesystem::path& name);

// Whether something guarded is sure to run nothing: an empty folder, git's sample hooks, or the
// configuration that `git init` and `git clone` write.
bool is_inert(const std::filesystem::path& guarded);

}  // namespace deskgate::cli::sandbox
