#include "tools/system/processes/recognise.h"

#include <array>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>

#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

struct Known {
  std::string_view title;
  // Of the program, script or module, without its extension.
  std::string_view names;
  // Part of its path, for where the file is called cli.js or has a version for a name.
  std::string_view path;
  // One of these must follow, where the name alone says too little.
  std::string_view with;
};

constexpr std::array kRuntimes{Known{"Node.js", "node nodejs"}, Known{"Bun", "bun"},
                               Known{"Deno", "deno"},           Known{"Python", "python* pypy*"},
                               Known{"Ruby", "ruby*"},          Known{"PHP", "php php8*"}};

constexpr std::array kAgents{
    Known{"claude", "claude", "/claude/versions/"}, Known{"claude", "", "/@anthropic-ai/claude-code"},
    Known{"codex", "codex", "/@openai/codex"}, Known{"gemini", "gemini", "/@google/gemini-cli/"},
    Known{"cursor-agent", "cursor-agent", "/cursor-agent/versions/"},
    Known{"opencode", "opencode", "/opencode-ai/"}, Known{"copilot", "copilot", "/@github/copilot/"},
    Known{"aider", "aider"},
    // A database migrator and a text editor go by these names too.
    Known{"goose", "goose", "", "session run"}, Known{"amp", "", "/@sourcegraph/amp/"},
    Known{"amp", "", "/.amp/bin/"}};

constexpr std::array kFrameworks{
    Known{"Vite", "vite"},
    Known{"Next.js", "next next-server next-router-worker", "/node_modules/next/"},
    Known{"Nuxt", "nuxt nuxi", "/node_modules/@nuxt/"},
    Known{"Astro", "astro"},
    Known{"Angular", "ng"},
    Known{"Remix", "remix react-router"},
    Known{"Gatsby", "gatsby"},
    Known{"Storybook", "storybook", "/node_modules/storybook/"},
    Known{"Create React App", "react-scripts", "/node_modules/react-scripts/"},
    Known{"Vue CLI", "vue-cli-service"},
    Known{"webpack", "webpack*"},
    Known{"Parcel", "parcel"},
    Known{"esbuild", "esbuild"},
    Known{"Expo", "expo"},
    Known{"Docusaurus", "docusaurus"},
    Known{"Wrangler", "wrangler workerd"},
    Known{"Django", "manage django django-admin", "", "runserver*"},
    Known{"Flask", "flask"},
    Known{"FastAPI", "fastapi"},
    Known{"Uvicorn", "uvicorn"},
    Known{"Gunicorn", "gunicorn*"},
    Known{"Streamlit", "streamlit"},
    Known{"Jupyter", "jupyter* notebook"},
    Known{"MkDocs", "mkdocs"},
    Known{"Python http.server", "http.server"},
    Known{"Rails", "rails puma"},
    Known{"Jekyll", "jekyll"},
    Known{"Hugo", "hugo"},
    Known{"Laravel", "artisan"},
    Known{"Phoenix", "beam.smp", "", "phx.server"},
    Known{".NET", "dotnet", "/bin/Debug/net"},
    Known{"Go", "", "/go-build"},
    Known{"Rust", "trunk", "/target/debug/"}};

constexpr std::array kRunners{
    Known{
        "",
        "npm npm-cli npx npx-cli pnpm yarn bunx nodemon tsx ts-node-dev concurrently turbo npm-run-all run-p "
        "watchexec watchfiles watchmedo entr air reflex cargo cargo-watch foreman"},
    Known{"", "uv poetry pipenv pdm go bun deno", "", "run task dev start"}};

// What a process runs, seen through its interpreter.
struct Subject {
  std::vector<std::string> words;
  std::string runtime;
  std::string path;
  std::string name;

  explicit Subject(const Particulars& process) : words(process.arguments) {
    // A title such as "npm run dev" has taken the arguments' place.
    if (words.size() == 1 && !words[0].starts_with('/'))
      boost::split(words, process.arguments[0], [](char c) { return c == ' '; });
    if (words.empty()) return;
    path = words[0];
    runtime = std::filesystem::path(path).filename();
    if (std::ranges::any_of(kRuntimes, [&](const Known& known) { return is_among(runtime, known.names); }))
      path = script();
    const std::filesystem::path file(path);
    name =
        is_among(file.extension().native(), ".js .mjs .cjs .ts .py .rb .exe") ? file.stem() : file.filename();
    path += ' ' + process.program;
  }

  std::string script() const {
    for (std::size_t at = 1; at < words.size() && !is_among(words[at], "-c -e"); ++at) {
      if (is_among(words[at], "-r --require --import --loader -X -W")) {
        ++at;
      } else if (!words[at].starts_with('-')) {
        return words[at];
      }
    }
    return runtime;
  }

  bool has(std::string_view wanted) const {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, wanted); });
  }

  template <class Table>
  std::optional<std::string_view> title_in(const Table& table) const {
    for (const Known& known : table) {
      const bool named = (is_among(name, known.names) || is_among(runtime, known.names)) &&
                         (known.with.empty() || has(known.with));
      if (named || (!known.path.empty() && path.find(known.path) != std::string::npos)) return known.title;
    }
    return std::nullopt;
  }
};

}  // namespace

bool is_shell(const Process& process) {
  return is_among(process.name, "sh dash ash bash zsh fish ksh csh tcsh nu pwsh xonsh");
}

std::optional<std::string_view> agent_in(const Particulars& process) {
  return Subject(process).title_in(kAgents);
}

std::optional<std::string_view> framework_in(const Particulars& process) {
  const Subject subject(process);
  const std::optional<std::string_view> framework = subject.title_in(kFrameworks);
  return framework ? framework : subject.title_in(kRuntimes);
}

bool is_runner(const Particulars& process) {
  const Subject subject(process);
  return !subject.title_in(kAgents) && (subject.title_in(kRunners) || subject.title_in(kFrameworks) ||
                                        (subject.title_in(kRuntimes) && subject.has("--watch* --reload")));
}

bool is_shell_wrapper(const Process& process, const Particulars& particulars) {
  return is_shell(process) && std::ranges::count(particulars.arguments, "-c") > 0;
}

}  // namespace deskgate::tools::system
