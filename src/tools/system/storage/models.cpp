#include "tools/system/storage/models.h"

#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <set>

#include "base/text.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

namespace fs = std::filesystem;

void add_orphans(std::vector<Model>& models, std::string_view source, const std::string& name,
                 const Path& blobs, const std::set<Path>& used) {
  std::vector<Path> orphans = entries_of(blobs);
  std::erase_if(orphans, [&](const Path& blob) { return used.contains(resolved(blob)); });
  if (!orphans.empty()) models.push_back({source, name, Holding::orphaned, orphans});
}

// Nothing if the manifest cannot be understood.
std::optional<std::vector<Path>> blobs_of(const Path& manifest, const Path& blobs) {
  std::error_code error;
  if (!fs::is_regular_file(manifest, error)) return std::nullopt;
  std::string text(std::min<std::uintmax_t>(fs::file_size(manifest, error), 1U << 20U), ' ');
  std::ifstream(manifest).read(text.data(), std::ssize(text));
  json::value parsed;
  try {
    parsed = parse_json(text);
  } catch (const Failure&) {
    return std::nullopt;
  }
  std::vector<std::string> digests{text_at(parsed, "/config/digest")};
  for (const json::value& layer : list_at(parsed, "/layers")) digests.push_back(text_at(layer, "/digest"));
  std::vector<Path> paths;
  for (const std::string& digest : digests) {
    if (!is_word(digest, ":")) return std::nullopt;
    paths.push_back(blobs / boost::replace_all_copy(digest, ":", "-"));
  }
  return paths;
}

// manifests/HOST/NAMESPACE/MODEL/TAG names the blobs of one tag.
std::vector<Model> ollama_models(const ModelStore& store) {
  const Path manifests = store.folder / "manifests";
  std::vector<Model> models;
  std::set<Path> used;
  std::string doubt;
  for (const Path& manifest : files_under(manifests)) {
    if (manifest.filename().native().starts_with('.')) continue;
    std::optional<std::vector<Path>> parts = blobs_of(manifest, store.folder / "blobs");
    if (!parts) {
      doubt = fmt::format("{} cannot be read, so any blob may be in use.", shown_path(manifest));
      continue;
    }
    for (const Path& blob : *parts) used.insert(resolved(blob));
    parts->push_back(manifest);
    std::string name =
        manifest.parent_path().lexically_relative(manifests).string() + ':' + manifest.filename().string();
    for (const char* usual : {"registry.ollama.ai/library/", "registry.ollama.ai/"})
      boost::replace_first(name, usual, "");
    models.push_back({store.source, name, Holding::model, *parts});
  }
  add_orphans(models, store.source, "Blobs that no model uses", store.folder / "blobs", used);
  for (Model& model : models) model.doubt = doubt;
  return models;
}

// models--OWNER--NAME/snapshots holds links into models--OWNER--NAME/blobs.
std::vector<Model> hugging_face_models(const ModelStore& store) {
  std::vector<Model> models;
  for (const Path& repository : entries_of(store.folder)) {
    std::string name = repository.filename();
    if (!is_among(name, "models--* datasets--* spaces--*")) continue;
    boost::replace_first(name, "models--", "");
    boost::replace_all(name, "--", "/");
    models.push_back({store.source, name, Holding::model, {repository}, {repository / "snapshots"}});
    std::set<Path> used;
    for (const Path& link : files_under(repository / "snapshots")) used.insert(resolved(link));
    add_orphans(models, store.source, "Unused blobs of " + name, repository / "blobs", used);
  }
  return models;
}

}  // namespace

std::vector<Model> models_in(const ModelStore& store) {
  if (store.layout == ModelStore::Layout::ollama) return ollama_models(store);
  if (store.layout == ModelStore::Layout::hugging_face) return hugging_face_models(store);
  std::vector<Model> models;
  for (const Path& folder :
       store.layout == ModelStore::Layout::entries ? std::vector{store.folder} : entries_of(store.folder)) {
    for (const Path& entry : entries_of(folder))
      models.push_back({store.source, entry.lexically_relative(store.folder), Holding::model, {entry}});
  }
  return models;
}

std::vector<Path> files_under(const Path& path) {
  std::error_code error;
  std::vector<Path> files;
  for (std::vector<Path> due{path}; !due.empty();) {
    const Path next = std::move(due.back());
    due.pop_back();
    const fs::file_status status = next == path ? fs::status(next, error) : fs::symlink_status(next, error);
    const std::vector<Path> entries = fs::is_directory(status) ? entries_of(next) : std::vector<Path>();
    due.insert(due.end(), entries.rbegin(), entries.rend());
    // A folder that cannot be read stands for what is in it.
    if (fs::exists(status) && entries.empty() && !(fs::is_directory(status) && fs::is_empty(next, error)))
      files.push_back(next);
  }
  return files;
}

}  // namespace deskgate::tools::system
