// Where things are under the user's home.
#pragma once

#include "base/paths.h"
#include "tools/system/storage/ports.h"

namespace deskgate::tools::system {

struct ModelStore {
  enum class Layout { ollama, hugging_face, entries, entries_of_entries };

  std::string_view source;
  Path folder;
  Layout layout;
  // False where people keep models that they trained themselves.
  bool downloaded = true;
};

struct AgentFolder {
  std::string_view source;
  Path folder;
  // The user's own files, and no cache.
  bool transcripts = false;
};

struct Places {
  static Places of(const Paths& own, const Environment& environment = variable);

  Path home;
  Path cache;
  Path config;
  Path data;
  std::vector<Path> deskgate;
  // Those of package managers, which keep theirs outside `cache`.
  std::vector<Path> package_caches;
  std::vector<ModelStore> model_stores;
  std::vector<AgentFolder> agent_folders;

  // An agent's spelling of a path, as an absolute and unmasked one. Throws invalid_params.
  Path expand(const std::string& given) const;
};

// Whether `path` is `folder` or lies in it, by their spelling.
bool is_within(const Path& path, const Path& folder);
// With links resolved as far as it exists.
Path resolved(const Path& path);
// By name. None if it cannot be read.
std::vector<Path> entries_of(const Path& folder);

}  // namespace deskgate::tools::system
