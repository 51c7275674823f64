// Finds, in a folder that is shared with the sandbox, whatever would lead out of it.
#pragma once

#include <filesystem>
#include <set>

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

// Whether agents or editors keep settings under that name.
bool is_guarded_name(const std::filesystem::path& name);

// Whether something guarded is sure to run nothing: an empty folder, git's sample hooks, or the
// configuration that `git init` and `git clone` write.
bool is_inert(const std::filesystem::path& guarded);

}  // namespace deskgate::cli::sandbox
