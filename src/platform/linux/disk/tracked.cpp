#include <git2.h>

#include "platform/linux/disk/disk.h"

namespace deskgate::platform {

// Not by running git, which runs whatever a repository's config tells it to.
bool Disk::holds_tracked_files(const std::filesystem::path& folder) {
  static const bool kReady = git_libgit2_init() > 0 && git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0) == 0;
  if (!kReady) return true;
  git_repository* found = nullptr;
  const int status = git_repository_open_ext(&found, folder.c_str(), GIT_REPOSITORY_OPEN_CROSS_FS, nullptr);
  if (status != 0) return status != GIT_ENOTFOUND;
  const std::unique_ptr<git_repository, void (*)(git_repository*)> repository(found, git_repository_free);

  git_index* read = nullptr;
  const char* top = git_repository_workdir(found);
  if (top == nullptr || git_repository_index(&read, found) != 0) return true;
  const std::unique_ptr<git_index, void (*)(git_index*)> index(read, git_index_free);
  const std::string inside = folder.string() + '/';
  if (!inside.starts_with(top) || inside == top) return true;
  return git_index_find_prefix(nullptr, read, inside.substr(std::string_view(top).size()).c_str()) !=
         GIT_ENOTFOUND;
}

}  // namespace deskgate::platform
