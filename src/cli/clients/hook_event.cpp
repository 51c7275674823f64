#include "cli/clients/hook_event.h"

#include "base/failure.h"
#include "base/text.h"
#include "mcp/message.h"

namespace deskgate::cli::clients {
namespace {

// Removes the first of these members that holds text, and returns it.
std::string take_text(json::object& input, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    std::string text(mcp::text_of(mcp::member(input, key)));
    if (text.empty()) continue;
    input.erase(key);
    return text;
  }
  return "";
}

// Codex names the files only inside its patch.
json::array files_of_patch(std::string_view patch) {
  json::array files;
  while (!patch.empty()) {
    const std::string_view line = patch.substr(0, patch.find('\n'));
    patch.remove_prefix(std::min(line.size() + 1, patch.size()));
    for (const std::string_view mark :
         {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}) {
      if (trim(line).starts_with(mark)) files.emplace_back(trim(line).substr(mark.size()));
    }
  }
  return files;
}

}  // namespace

HookEvent::HookEvent(Known client) : client_(std::move(client)) {
  if (!client_.hook) fail(Code::unsupported, "{} has no hooks that deskgate can use.", client_.title);
}

void HookEvent::read(std::string_view text) {
  using mcp::member;
  using mcp::text_of;
  const HookSupport& hook = *client_.hook;
  const json::value whole = parse_json(text);
  const std::string_view event = text_of(member(whole, "hook_event_name"));
  const bool is_cursor = hook.dialect == HookSupport::Dialect::cursor;
  // Cursor runs Claude Code's hooks besides its own, which would make two cards of one call.
  if (!is_cursor && member(whole, "cursor_version").is_string()) return;

  const bool only_shell = is_cursor && event == "beforeShellExecution";
  if (event != hook.asked_event && event != hook.every_event && !only_shell) {
    fail(Code::invalid_params, "This is not an event of {} that comes before a tool call.", client_.title);
  }
  event_ = event;
  folder_ = text_of(member(whole, "cwd"));
  // Cursor does not give it with every event.
  const json::array* roots = member(whole, "workspace_roots").if_array();
  if (folder_.empty() && roots != nullptr && roots->size() == 1) folder_ = text_of(roots->front());
  tool_ = only_shell ? "Shell" : text_of(member(whole, "tool_name"));
  if (tool_.empty()) fail(Code::invalid_params, "The event names no tool.");
  if (std::ranges::count(hook.shell_tools, tool_) > 0) sort_ = Sort::shell;
  if (std::ranges::count(hook.edit_tools, tool_) > 0) sort_ = Sort::edit;
  if (tool_.starts_with("mcp__deskgate__")) sort_ = Sort::deskgate;
  if (const json::object* input = member(whole, "tool_input").if_object()) input_ = *input;
  if (only_shell) input_["command"] = member(whole, "command");
}

std::optional<HookEvent::Question> HookEvent::question() const {
  if (sort_ != Sort::shell && sort_ != Sort::edit) return std::nullopt;
  json::object rest = input_;
  Question question{.tool = sort_ == Sort::shell ? "agent_command" : "agent_edit",
                    .arguments = {{"tool", tool_}, {"cwd", folder_}}};
  if (sort_ == Sort::shell) {
    question.arguments["command"] = take_text(rest, {"command"});
  } else if (std::string file = take_text(rest, {"file_path", "notebook_path", "path"}); !file.empty()) {
    question.arguments["files"] = json::array{file};
  } else {
    question.arguments["files"] = files_of_patch(mcp::text_of(mcp::member(rest, "command")));
    rest["patch"] = take_text(rest, {"command"});
  }
  // Whatever else the call carries goes on the card too, so a field that a client adds is never hidden.
  json::object& more = question.arguments["arguments"].emplace_object();
  for (const auto& [key, value] : rest) {
    if (!value.is_null()) more[key] = value.is_string() ? value : json::value(to_text(value));
  }
  return question;
}

json::object HookEvent::consent() const {
  using enum HookSupport::Dialect;
  // Cursor counts an answer without a permission as a failure. Codex takes no allow before its own checks.
  if (client_.hook->dialect != cursor && sort_ == Sort::other) return {};
  if (client_.hook->dialect == codex && event_ == client_.hook->every_event) return {};
  return verdict("allow", "");
}

json::object HookEvent::refusal(const std::string& reason) const {
  return verdict("deny", reason);
}

json::object HookEvent::verdict(const char* word, const std::string& reason) const {
  const auto with_reason = [&](json::object answer, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (!reason.empty()) answer[key] = reason;
    }
    return answer;
  };
  const HookSupport& hook = *client_.hook;
  if (hook.dialect == HookSupport::Dialect::gemini) return with_reason({{"decision", word}}, {"reason"});
  if (hook.dialect == HookSupport::Dialect::cursor) {
    return with_reason({{"permission", word}}, {"user_message", "agent_message"});
  }
  if (event_ == hook.every_event) {
    return {{"hookSpecificOutput", with_reason({{"hookEventName", event_}, {"permissionDecision", word}},
                                               {"permissionDecisionReason"})}};
  }
  return {
      {"hookSpecificOutput",
       {{"hookEventName", hook.asked_event}, {"decision", with_reason({{"behavior", word}}, {"message"})}}}};
}

}  // namespace deskgate::cli::clients
