// Keeps the sandbox from leaving, in a folder that it may write to, anything that later runs outside.
//
// What is there is mounted read-only. The usual places that are still free get stand-ins to mount on. A mount
// cannot cover a place that does not exist yet, so whatever is new at the end is set aside.
#pragma once

#include <map>
#include <vector>

#include "base/descriptor.h"
#include "cli/sandbox/survey.h"

namespace deskgate::cli::sandbox {

class Guard {
 public:
  using Path = std::filesystem::path;

  // `record` lists the stand-ins, for whichever sandbox leaves this folder last, even after a crash.
  Guard(Path folder, Path record);
  Guard(const Guard&) = delete;
  ~Guard();

  const Path& folder() const { return folder_; }
  const Survey& survey() const { return survey_; }
  std::vector<Path> read_only() const;

  // A mount falls off a file that is replaced from outside, as git and editors do to save. When `changes` is
  // readable, `take_replaced` gives the files to protect again.
  int changes() const { return watcher_.get(); }
  std::vector<Path> take_replaced();

  // Renames what is new, and returns a sentence about each.
  std::vector<std::string> sweep();

 private:
  void reserve(const Path& path) const;

  Path folder_;
  Path record_;
  Descriptor lock_;
  Survey survey_;
  // What is the user's own, and how to know it again.
  std::map<Path, std::string> known_;
  Descriptor watcher_;
  // By their watch and name, the files that are mounted on.
  std::map<std::pair<int, std::string>, Path> watched_;
};

}  // namespace deskgate::cli::sandbox
