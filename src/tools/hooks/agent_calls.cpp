#include "tools/hooks/agent_calls.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "api/hooks.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/masking/secrets.h"

namespace deskgate::tools::hooks {
namespace {

namespace fs = std::filesystem;

// More than anyone reads on a card, and little enough for it to stay quick.
constexpr std::size_t kMostLines = 2'000;
constexpr std::size_t kMostLineCharacters = 2'000;

// Each argument under its name, a line a detail. What is left out is said in orange.
void add_arguments(gate::Notice& notice, const api::AgentCall& call) {
  std::vector<std::pair<std::string, std::string_view>> arguments(call.arguments.begin(),
                                                                  call.arguments.end());
  // The old text reads best before the new.
  std::ranges::stable_partition(arguments, [](const auto& each) { return each.first.starts_with("old"); });
  std::size_t left_out = 0;
  const auto add = [&](const std::string& label, std::string_view line) {
    const bool fits = notice.details.size() < kMostLines;
    const std::string_view shown = utf8::prefix(line, fits ? kMostLineCharacters : 0);
    left_out += utf8::length(line.substr(shown.size()));
    if (fits) notice.details.push_back({label + shorten(line, kMostLineCharacters)});
  };
  for (auto [name, text] : arguments) {
    const bool one_line = text.find('\n') == std::string_view::npos;
    add(shorten(name, 100) + ": ", one_line ? text : "");
    while (!one_line && !text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      add("│ ", line);
    }
  }
  if (left_out > 0) {
    notice.warnings.push_back(
        fmt::format("It is too long to show whole: {} left out.", count_of(left_out, "character")));
  }
}

gate::Plan plan_asking(const api::AgentCall& call, gate::Notice notice) {
  if (!call.cwd.empty()) notice.facts.push_back({"Folder", call.cwd});
  notice.facts.push_back({"Done by", fmt::format("The agent's own tool {}", call.tool)});
  add_arguments(notice, call);
  return {.notice = std::move(notice),
          .audit = {{"client_tool", call.tool}, {"folder", call.cwd}},
          .run = [](gate::Permit /*allowed*/) {
            return api::Result::of({{"allowed", true}});
          }};
}

gate::Plan plan_agent_command(const api::AgentCommand& call, gate::Inquiry& inquiry) {
  inquiry.target = masking::mask_secrets(call.command);
  return plan_asking(
      call,
      {.icon = "utilities-terminal",
       .command = call.command,
       .warnings = {"What a command will touch cannot be established. It can do whatever the agent can."}});
}

// Where a write to that path would land. A link may lead to a file that is yet to be made.
fs::path destination_of(const fs::path& path) {
  std::error_code unreadable;
  const fs::path resolved = fs::weakly_canonical(path, unreadable);
  if (unreadable || path.is_relative()) return path.lexically_normal();
  const fs::path target = fs::read_symlink(resolved, unreadable);
  return unreadable ? resolved : destination_of(resolved.parent_path() / target);
}

std::vector<std::string> destinations_of(const api::AgentEdit& call) {
  std::vector<std::string> files;
  files.reserve(call.files.size());
  for (const std::string& file : call.files) files.push_back(destination_of(fs::path(call.cwd) / file));
  return files;
}

gate::Plan plan_agent_edit(const api::AgentEdit& call, gate::Inquiry& inquiry) {
  const std::vector<std::string> files = destinations_of(call);
  inquiry.target = fmt::format("{}", fmt::join(files, ", "));
  gate::Notice notice{.title = "Change " + count_of(files.size(), "file"), .icon = "text-editor"};
  if (files.size() == 1) notice.target = files[0];
  const std::string folder = destination_of(call.cwd) / "";
  for (const std::string& file : files) {
    if (files.size() > 1) notice.facts.push_back({"File", file});
    if (!file.starts_with(folder)) notice.warnings.push_back(file + " is outside the agent's folder.");
  }
  gate::Plan plan = plan_asking(call, std::move(notice));
  plan.recheck = [call, files] {
    if (destinations_of(call) != files)
      fail(Code::stale, "A path came to lead elsewhere while the card was open.");
  };
  return plan;
}

}  // namespace

void add_tools(gate::Toolbox& toolbox) {
  toolbox.add<api::AgentCommand>(plan_agent_command, /*listed=*/false);
  toolbox.add<api::AgentEdit>(plan_agent_edit, /*listed=*/false);
}

}  // namespace deskgate::tools::hooks
