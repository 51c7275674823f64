#pragma once

#include "daemon/core.h"
#include "platform/linux/indexing/desktop.h"
#include "platform/linux/indexing/inotify.h"
#include "platform/linux/indexing/sqlite_cache.h"
#include "platform/linux/reader/document_reader.h"
#include "tools/files/plans.h"

namespace deskgate::daemon {

class FilesAndPapers {
 public:
  explicit FilesAndPapers(Core& core) : core_(core) {
    // While nobody has Files, the folders open nothing. Whatever gives Files lists them, so they need no card
    // now.
    if (!access_.anybody_has_files()) core.accepted.accept_folders();
    tools::files::add_tools(core.toolbox, keeper_, reader_);
  }

  const tools::files::Keeper& keeper() const { return keeper_; }

 private:
  Core& core_;
  tools::files::Access access_{{core_.gate, core_.state.rules, core_.accepted, core_.paths.home}};
  platform::DocumentReader reader_;
  platform::SqliteCache cache_{core_.paths.cache / "index.db"};
  tools::files::Keeper keeper_{
      access_,
      {reader_, cache_, [] { return std::make_unique<platform::Inotify>(); }, platform::lower_priority},
      {&core_.controls.changes(), &core_.accepted.changes()}};
};

}  // namespace deskgate::daemon
