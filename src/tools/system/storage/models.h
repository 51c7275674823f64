// The models in each kind of store, and the files that each needs.
#pragma once

#include "base/names.h"
#include "tools/system/storage/places.h"

namespace deskgate::tools::system {

DESKGATE_ENUM(Holding, model, orphaned, cache, transcripts);

struct Model {
  std::string_view source;
  std::string name;
  Holding kind = Holding::model;
  // What would be removed with it.
  std::vector<Path> parts;
  // The files and folders through which it reaches its data.
  std::vector<Path> needs = parts;
  // Why nothing of it is known to be safe to remove, or empty.
  std::string doubt;
};

// Blobs that no model of the store uses are one more, of the kind `orphaned`.
std::vector<Model> models_in(const ModelStore& store);

// Itself, or the files and links at any depth in it.
std::vector<Path> files_under(const Path& path);

}  // namespace deskgate::tools::system
