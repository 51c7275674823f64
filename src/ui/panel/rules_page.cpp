#include <map>

#include "base/text.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using gate::Kind;
using gate::Rule;
using gate::change::SetRule;

constexpr std::array<std::pair<Kind, Section::Words>, 7> kGroups{{
    {Kind::read, {"Reads", "They change nothing, and are free unless you say otherwise."}},
    {Kind::app, {"Apps", "Allow here holds for every app. To allow one app, answer its card with Always."}},
    {Kind::action, {"Actions", "They ask every time."}},
    {Kind::command, {"Commands", "They ask every time."}},
    {Kind::key, {"Saved keys", "With Allow, each key’s own setting decides."}},
    {Kind::tool, {"Other servers’ tools"}},
    {Kind::consent, {"Requests for looser rules"}},
}};

Row tool_row(const api::Spec& tool, const std::vector<gate::ToolRule>& rules) {
  const Rule by_default = gate::default_rule(tool.kind);
  Rule current = by_default;
  for (const gate::ToolRule& set : rules) {
    if (set.tool == tool.name && !set.caller) current = set.rule;
  }
  Row row{.key = tool.name, .title = visible(tool.name), .subtitle = visible(tool.title)};
  for (const Rule rule : {Rule::allow, Rule::ask, Rule::password, Rule::deny}) {
    if (!gate::can_have_rule(tool.kind, rule)) continue;
    const SetRule change{tool.name, rule == by_default ? std::nullopt : std::optional(rule)};
    row.controls.push_back({in_words(name_of(rule)), change, Control::Shape::choice, rule == current});
  }
  return row;
}

Row exception_row(const gate::ToolRule& set) {
  return {.key = fmt::format("{} {}", set.caller->id, set.tool),
          .title = visible(set.tool),
          .subtitle = dotted({in_words(name_of(set.rule)), "For " + visible(set.caller->name)}),
          .controls = {{"Forget", SetRule{.tool = set.tool, .caller = set.caller->id}}}};
}

}  // namespace

Refresh rules_page(Page& page) {
  Section* exceptions = page.add_section({"For one caller", "These come before the rules below."});
  std::map<Kind, Section*> groups;
  for (const auto& [kind, words] : kGroups) groups[kind] = page.add_section(words);

  return [=, &controls = page.context.controls](const gate::Overview& /*overview*/) {
    const std::vector<gate::ToolRule> rules = controls.rules();
    std::vector<Row> own;
    for (const gate::ToolRule& set : rules) {
      if (set.caller) own.push_back(exception_row(set));
    }
    exceptions->set(std::move(own));
    std::map<Kind, std::vector<Row>> rows;
    for (const api::Spec& tool : controls.tools()) rows[tool.kind].push_back(tool_row(tool, rules));
    for (const auto& [kind, section] : groups) section->set(std::move(rows[kind]));
  };
}

}  // namespace deskgate::ui
