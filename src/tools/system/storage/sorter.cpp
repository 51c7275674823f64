#include "tools/system/storage/sorter.h"

#include <array>

#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

namespace fs = std::filesystem;

// A name alone makes no build folder: one of `beside` must lie next to it.
struct BuildFolder {
  std::string_view names;
  std::string_view beside;
};

constexpr std::array kBuildFolders{
    BuildFolder{"node_modules dist build out .next .nuxt .svelte-kit .turbo .parcel-cache .angular .output",
                "package.json"},
    BuildFolder{"target", "Cargo.toml pom.xml build.sbt"},
    BuildFolder{"build .gradle", "build.gradle* settings.gradle*"},
    BuildFolder{"build _build builddir cmake-build-*", "CMakeLists.txt meson.build mix.exs dune-project"},
    BuildFolder{"build dist .tox .venv venv", "pyproject.toml setup.py requirements.txt"},
    BuildFolder{"build .dart_tool", "pubspec.yaml"},
    BuildFolder{".zig-cache zig-out", "build.zig"},
    BuildFolder{"__pycache__", "*"}};

bool has_entry(const Path& folder, std::string_view names) {
  return std::ranges::any_of(entries_of(folder),
                             [&](const Path& entry) { return is_among(entry.filename().native(), names); });
}

bool looks_built(const Path& folder) {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(folder, error))) return false;
  const auto holds = [&](const char* name) { return fs::exists(folder / name, error); };
  // With CMakeLists.txt it was built among its sources.
  if (holds("CACHEDIR.TAG") || holds("pyvenv.cfg") || holds("CMakeCache.txt"))
    return !holds("CMakeLists.txt") && !holds("pyproject.toml");
  return std::ranges::any_of(kBuildFolders, [&](const BuildFolder& kind) {
    return is_among(folder.filename().native(), kind.names) && has_entry(folder.parent_path(), kind.beside);
  });
}

bool is_hidden(const Path& name) {
  return name.native().starts_with('.');
}

bool is_in_any(const Path& path, const std::vector<Path>& folders) {
  return std::ranges::any_of(folders, [&](const Path& folder) { return is_within(path, folder); });
}

bool overlaps_any(const Path& path, const std::vector<Path>& folders) {
  return is_in_any(path, folders) ||
         std::ranges::any_of(folders, [&](const Path& folder) { return is_within(folder, path); });
}

}  // namespace

Sorter::Sorter(const Places& places, Disk& disk)
    : disk_(disk), home_(resolved(places.home)), trash_(resolved(places.data / "Trash")) {
  const auto add = [&](std::vector<Path>& list, const Path& path) {
    if (path != home_ && is_within(path, home_)) list.push_back(path);
  };
  for (const Path& own : places.deskgate) deskgate_.push_back(resolved(own));
  // Many programs use ~/.cache whatever XDG_CACHE_HOME says.
  for (const Path& cache : {places.cache, home_ / ".cache"}) add(caches_, resolved(cache));
  for (const Path& cache : places.package_caches) add(caches_, resolved(cache));
  for (const ModelStore& store : places.model_stores) {
    if (store.downloaded) add(caches_, resolved(store.folder));
  }
  for (const AgentFolder& agent : places.agent_folders)
    add(agent.transcripts ? transcripts_ : caches_, resolved(agent.folder));

  for (const Path& folder : {places.config, places.data, home_ / "snap"}) add(settings_, resolved(folder));
  // Settings are often links into a folder of dotfiles. The links are only read: one may lead to a dead
  // mount.
  for (const Path& folder : {home_, resolved(places.config)}) {
    for (const Path& entry : entries_of(folder)) {
      std::error_code no_link;
      const Path target = (folder / fs::read_symlink(entry, no_link)).lexically_normal();
      if (!no_link && (folder != home_ || is_hidden(entry.filename())))
        add(settings_, target.has_filename() ? target : target.parent_path());
    }
  }
}

bool Sorter::is_cache(const Path& path) const {
  const Path inside = path.lexically_relative(home_);
  const std::vector<Path> parts(inside.begin(), inside.end());
  const bool of_flatpak = parts.size() > 3 && parts[0] == ".var" && parts[3] == "cache";
  return of_flatpak || is_in_any(path, caches_);
}

Judgement Sorter::judge(const Path& path) const {
  if (is_within(home_, path)) return {Sort::barred, "is the home folder, or holds it"};
  if (!is_within(path, home_)) return {Sort::barred, "is outside the home folder"};
  if (overlaps_any(path, deskgate_)) return {Sort::barred, "is deskgate's own state, or holds it"};
  const Path inside = path.lexically_relative(home_);
  const auto any_part = [&](auto holds) { return std::any_of(inside.begin(), inside.end(), holds); };
  if (is_within(path, trash_) ||
      any_part([](const Path& part) { return is_among(part.native(), ".Trash .Trash-*"); }))
    return {Sort::barred, "is in the Trash already"};
  // Hugging Face keeps its token in its cache.
  const bool is_token = path.parent_path().filename() == "huggingface" &&
                        is_among(path.filename().native(), "token stored_tokens");
  const bool has_token = path.filename() == "huggingface" && has_entry(path, "token stored_tokens");
  if (is_token || has_token || any_part([](const Path& part) { return is_credential(part.native()); }))
    return {Sort::barred, "is or holds credentials"};

  if (is_in_any(path, transcripts_)) return {Sort::personal, "Your conversations with an agent"};
  if (is_cache(path)) return {Sort::cache};
  if (is_hidden(*inside.begin()) || overlaps_any(path, settings_))
    return {Sort::barred, "is or holds settings"};

  std::string_view warning = "Personal";
  Path folder = home_;
  for (const Path& part : inside) {
    folder /= part;
    if (looks_built(folder)) {
      if (!disk_.holds_tracked_files(folder)) return {Sort::build};
      warning = "Not just build output: git tracks files there";
    } else if (is_hidden(part)) {
      return {Sort::barred, "is hidden, as settings and credentials are"};
    }
  }
  return {Sort::personal, std::string(warning)};
}

bool is_disposable_name(std::string_view parent, std::string_view name) {
  return parent == ".cache" ||
         is_among(name, "_cacache _npx registry caches cache repository packages mod store models") ||
         std::ranges::any_of(kBuildFolders,
                             [&](const BuildFolder& kind) { return is_among(name, kind.names); });
}

bool is_build_marker(std::string_view name) {
  return name == "CACHEDIR.TAG" || name == "CMakeCache.txt" || name == "pyvenv.cfg";
}

bool is_credential(std::string_view name) {
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  return is_among(extension,
                  ".kdbx .kdb .psafe3 .keyring .p12 .pfx .jks .keystore .ppk .ssh .gnupg .password-store "
                  ".netrc .git-credentials") ||
         is_among(name, "id_rsa id_dsa id_ecdsa id_ed25519 wallet.dat credentials.json privkey.pem");
}

}  // namespace deskgate::tools::system
