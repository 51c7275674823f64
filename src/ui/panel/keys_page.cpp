#include "base/text.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using gate::Rule;

Row key_row(Actions& actions, const gate::SavedKey& key) {
  const std::string for_commands = key.env.empty() ? "" : "Commands can get it as " + visible(key.env);
  Row row{.key = key.secret_id,
          .title = visible(key.name),
          .subtitle = dotted({visible(key.origin), for_commands})};
  for (const Rule rule : {Rule::allow, Rule::ask, Rule::password}) {
    row.controls.push_back({in_words(name_of(rule)), gate::change::SetKey{key.name, rule},
                            Control::Shape::choice, rule == key.setting});
  }
  const auto remove = [&actions, name = key.name] {
    actions.attempt_in_background([&actions, name] { actions.controls().remove_key(name); });
  };
  row.controls.push_back({"Remove", remove, Control::Shape::destructive});
  return row;
}

}  // namespace

Refresh keys_page(Page& page) {
  Section* keys = page.add_section({"Saved keys", "Agents use them by name. The values stay in your keyring.",
                                    "No keys yet. Add one with: deskgate keys add NAME --origin URL"});
  return [=, &actions = page.context.actions](const gate::Overview& /*overview*/) {
    std::vector<Row> rows;
    for (const gate::SavedKey& key : actions.controls().keys()) rows.push_back(key_row(actions, key));
    keys->set(std::move(rows));
  };
}

}  // namespace deskgate::ui
