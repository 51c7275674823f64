// Keeps the sandbox from leaving, in a folder that it may write to, anything that later runs outside.
//
// What is there is mounted read-only. The usual places that are still free get stand-ins to mount on. A mount
// cannot cover a place that does not exist yet, so whatever is new is set aside: at once where git
// would run it unasked, and otherwise at the end.
#pragma once

#include <map>
#include <vector>

#include "base/descriptor.h"
#include "cli/sandbox/lookout.h"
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

  // These rename what is new, and return a sentence about each. `patrol` is for while the sandbox runs:
  // whenever `news` is readable, and after each Lookout::kRound.
  int news() const { return lookout_.news(); }
  std::vector<std::string> patrol();
  std::vector<std::string> sweep();

 private:
  void reserve(const Path& path) const;
  bool is_mounted(const Path& path) const;
  bool is_new(const Path& path) const;

  Path folder_;
  Path record_;
  Descriptor lock_;
  Survey survey_;
  // What is the user's own, and how to know it again.
  std::map<Path, std::string> known_;
  Descriptor watcher_;
  // By their watch and name, the files that are mounted on.
  std::map<std::pair<int, std::string>, Path> watched_;
  Lookout lookout_{folder_};
};

}  // namespace deskgate::cli::sandbox
