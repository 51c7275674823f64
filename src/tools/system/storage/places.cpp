#include "tools/system/storage/places.h"

#include <algorithm>

#include "base/failure.h"
#include "base/home.h"
#include "tools/numbers/paths.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {

Places Places::of(const Paths& own, const Environment& environment) {
  using Layout = ModelStore::Layout;
  const auto set = [&](const char* name, const Path& otherwise) {
    const Path path = environment(name).value_or("");
    return path.is_absolute() ? path : otherwise;
  };
  const Path& home = own.home;
  const Path cache = own.cache.parent_path();
  const Path config = own.config.parent_path();
  const Path data = set("XDG_DATA_HOME", home / ".local/share");
  const Path claude = set("CLAUDE_CONFIG_DIR", home / ".claude");
  const Path codex = set("CODEX_HOME", home / ".codex");
  return {
      .home = home,
      .cache = cache,
      .config = config,
      .data = data,
      .deskgate = {own.state, own.cache, own.config, own.runtime},
      .package_caches = {home / ".npm/_cacache", home / ".npm/_npx", home / ".cargo/registry",
                         home / ".cargo/git", home / ".gradle/caches", home / ".m2/repository",
                         home / ".yarn/berry/cache", home / ".bun/install/cache", home / ".nuget/packages",
                         home / "go/pkg/mod", data / "pnpm/store"},
      .model_stores = {{"Ollama", set("OLLAMA_MODELS", home / ".ollama/models"), Layout::ollama},
                       {"Ollama", home / ".ollama/models", Layout::ollama},
                       {"Ollama", "/usr/share/ollama/.ollama/models", Layout::ollama},
                       {"Hugging Face", set("HF_HUB_CACHE", set("HF_HOME", cache / "huggingface") / "hub"),
                        Layout::hugging_face},
                       {"Hugging Face", cache / "huggingface/hub", Layout::hugging_face},
                       {"LM Studio", home / ".lmstudio/models", Layout::entries_of_entries},
                       {"LM Studio", cache / "lm-studio/models", Layout::entries_of_entries},
                       {"llama.cpp", cache / "llama.cpp", Layout::entries},
                       {"PyTorch", cache / "torch/hub/checkpoints", Layout::entries},
                       {"Whisper", cache / "whisper", Layout::entries},
                       {"GPT4All", cache / "gpt4all", Layout::entries},
                       {"ComfyUI", home / "ComfyUI/models", Layout::entries_of_entries, false},
                       {"ComfyUI", home / "comfy/ComfyUI/models", Layout::entries_of_entries, false}},
      .agent_folders = {{"Claude Code", claude / "projects", true},
                        {"Claude Code", claude / "debug"},
                        {"Claude Code", cache / "claude-cli-nodejs"},
                        {"Codex", codex / "sessions", true},
                        {"Codex", codex / "log"},
                        {"Gemini CLI", home / ".gemini/tmp", true},
                        {"opencode", cache / "opencode"},
                        {"Aider", home / ".aider/caches"},
                        {"Cursor", config / "Cursor/Cache"},
                        {"Cursor", config / "Cursor/CachedData"},
                        {"Cursor", config / "Cursor/User/globalStorage/state.vscdb", true},
                        {"Playwright", cache / "ms-playwright"}}};
}

Path Places::expand(const std::string& given) const {
  const Path path = expand_home(given, home);
  if (!path.is_absolute() || given.find('\0') != std::string::npos) {
    fail(Code::invalid_params, "`{}` is not an absolute path, nor one that starts with ~/.", shown(given));
  }
  return numbers::unmask_path(path.has_filename() ? path : path.parent_path());
}

bool is_within(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Path resolved(const Path& path) {
  std::error_code error;
  const Path real = std::filesystem::weakly_canonical(path, error);
  return error ? path : real;
}

std::vector<Path> entries_of(const Path& folder) {
  std::error_code error;
  std::vector<Path> entries;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(*entry);
  std::ranges::sort(entries);
  return entries;
}

}  // namespace deskgate::tools::system
