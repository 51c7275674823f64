#include "cli/clients/changes.h"

#include <fmt/ranges.h>

#include <set>

#include "base/failure.h"
#include "base/text.h"
#include "cli/clients/jsonc.h"
#include "cli/clients/text_file.h"
#include "cli/clients/toml_entry.h"
#include "mcp/message.h"

namespace deskgate::cli::clients {
namespace {

using mcp::member;

constexpr const char* kServerName = "deskgate";

std::string for_shell(const std::string& word) {
  if (is_word(word, "/._-+")) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

// A hook that cannot even start must block too, and exit code 2 is what does that.
json::object hook_group(const Known& client, Hooked hooked, const std::string& program) {
  using enum HookSupport::Dialect;
  const HookSupport& hook = *client.hook;
  const std::string command = fmt::format("{} hook {}", for_shell(program), client.name);
  std::string tools = fmt::format("{}|{}", fmt::join(hook.shell_tools, "|"), fmt::join(hook.edit_tools, "|"));
  if (hook.dialect == claude || (hook.dialect == codex && hooked == Hooked::asked))
    tools += "|mcp__deskgate__.*";
  const std::string matcher = "^(" + tools + ")$";
  const std::int64_t timeout = kClientTimeout.count() * (hook.dialect == gemini ? 1000 : 1);
  if (hook.dialect == cursor) {
    return {{"matcher", matcher}, {"command", command}, {"timeout", timeout}, {"failClosed", true}};
  }
  const json::value handler{{"type", "command"}, {"command", command + " || exit 2"}, {"timeout", timeout}};
  return {{"matcher", matcher}, {"hooks", json::array(1, handler)}};
}

// Wherever the program stood when it was installed.
bool is_our_handler(const json::value& handler, const Known& client) {
  std::string_view command = mcp::text_of(member(handler, "command"));
  command = command.substr(0, command.rfind(" || exit 2"));
  return command.ends_with(" hook " + client.name) && command.find("deskgate") != std::string_view::npos;
}

// The last comes first, so that erasing one moves none of the rest. A group that the user has put other
// handlers in is not ours as a whole.
std::vector<Jsonc::Path> our_hooks(const Jsonc& file, const Known& client) {
  std::vector<Jsonc::Path> found;
  for (const std::string& event : std::set{client.hook->asked_event, client.hook->every_event}) {
    const json::value groups = file.get({"hooks", event});
    for (std::size_t at = 0; groups.is_array() && at < groups.get_array().size(); ++at) {
      const json::value& group = groups.at(at);
      const Jsonc::Path path{"hooks", event, std::to_string(at)};
      if (is_our_handler(group, client)) found.push_back(path);
      const json::array* handlers = member(group, "hooks").if_array();
      for (std::size_t inner = 0; handlers != nullptr && inner < handlers->size(); ++inner) {
        if (!is_our_handler(handlers->at(inner), client)) continue;
        found.push_back(path);
        if (handlers->size() > 1) found.back().insert(found.back().end(), {"hooks", std::to_string(inner)});
      }
    }
  }
  std::ranges::reverse(found);
  return found;
}

template <class Work>
auto naming_file(const std::filesystem::path& file, Work work) try {
  return work();
} catch (const Failure& failure) {
  fail(failure.code(), "{}, {}. Nothing was changed.", file.string(), failure.what());
}

}  // namespace

void Changes::add_server(const Launch& launch) {
  set_server(client_.entry(launch));
}

void Changes::remove_server() {
  set_server(nullptr);
}

// Keys that the user added to the entry stay, but for an address, which would contradict the command.
void Changes::set_server(const json::value& entry) {
  edit(client_.file, [&](const std::string& text) {
    if (client_.file.extension() == ".toml")
      return with_toml_entry(text, client_.section, kServerName, entry);
    Jsonc file(text);
    const Jsonc::Path path{client_.section, kServerName};
    if (entry.is_null()) {
      file.erase(path);
    } else if (!file.get(path).is_object()) {
      file.set(path, entry);
    } else {
      for (const auto& [key, value] : entry.get_object()) {
        const Jsonc::Path inner{client_.section, kServerName, key};
        if (file.get(inner) != value) file.set(inner, value);
      }
      for (const char* key : {"url", "httpUrl", "headers"}) file.erase({client_.section, kServerName, key});
    }
    return file.text();
  });
}

void Changes::set_hook(Hooked hooked, const std::string& program) {
  if (!client_.hook) {
    if (hooked == Hooked::none) return;
    fail(Code::unsupported, "{} has no hooks that deskgate can use. Connect it without --hook.",
         client_.title);
  }
  const HookSupport& hook = *client_.hook;
  const std::string& event = hooked == Hooked::asked ? hook.asked_event : hook.every_event;
  const json::value group = hook_group(client_, hooked, program);
  edit(hook.file, [&](const std::string& text) {
    Jsonc file(text);
    const std::vector<Jsonc::Path> ours = our_hooks(file, client_);
    if (hooked != Hooked::none && ours.size() == 1 && ours[0][1] == event && file.get(ours[0]) == group) {
      return text;
    }
    for (const Jsonc::Path& path : ours) file.erase(path);
    if (hooked == Hooked::none) return file.text();
    if (hook.dialect == HookSupport::Dialect::cursor && file.get({"version"}).is_null())
      file.set({"version"}, 1);
    file.append({"hooks", event}, group);
    return file.text();
  });
}

Hooked Changes::hooked() const {
  if (!client_.hook) return Hooked::none;
  const Jsonc file(read_text(client_.hook->file));
  const auto ours = naming_file(client_.hook->file, [&] { return our_hooks(file, client_); });
  if (ours.empty()) return Hooked::none;
  return ours[0][1] == client_.hook->asked_event ? Hooked::asked : Hooked::every;
}

std::vector<std::filesystem::path> Changes::write() const {
  std::vector<std::filesystem::path> written;
  for (const auto& [file, texts] : files_) {
    if (texts.after == texts.before) continue;
    try {
      replace_text(file, texts.before, texts.after);
    } catch (const Failure& failure) {
      if (written.empty()) throw;
      throw Failure(failure.code(),
                    fmt::format("{} {} was changed already.", failure.what(), written[0].string()),
                    Effect::partial);
    }
    written.push_back(file);
  }
  return written;
}

void Changes::edit(const std::filesystem::path& file,
                   const std::function<std::string(const std::string&)>& change) {
  const auto [place, is_new] = files_.try_emplace(file);
  Texts& texts = place->second;
  if (is_new) texts.after = texts.before = read_text(file);
  std::string changed = naming_file(file, [&] { return change(texts.after); });
  if (changed != texts.after)
    shown_ += fmt::format("--- {}\n{}", file.string(), difference(texts.after, changed));
  texts.after = std::move(changed);
}

}  // namespace deskgate::cli::clients
