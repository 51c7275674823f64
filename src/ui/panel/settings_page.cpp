#include "base/version.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using gate::Level;

Row switch_row(const std::string& title, std::string subtitle, bool on, const gate::Change& flip) {
  return {.key = title,
          .title = title,
          .subtitle = std::move(subtitle),
          .controls = {{title, flip, Control::Shape::toggle, on}}};
}

Row level_row(Level current) {
  Row row{.title = "Security level",
          .subtitle =
              "Strict asks for reads too, remembers nothing past the session, and wants your password for "
              "actions, commands and keys."};
  for (const Level level : {Level::standard, Level::strict}) {
    row.controls.push_back(
        {in_words(name_of(level)), gate::change::SetLevel{level}, Control::Shape::choice, level == current});
  }
  return row;
}

}  // namespace

Refresh settings_page(Page& page) {
  Section* access = page.add_section({"Access"});
  Section* asking = page.add_section({"How much to ask"});
  page.layout.addWidget(new Text(
      fmt::format("deskgate {}. Time-outs, folders and apps to hide are set in config.toml.", version()),
      Text::Look::small));
  return [=](const gate::Overview& overview) {
    const gate::Settings& now = overview.settings;
    access->set({switch_row("Let agents use this computer", "When off, every read and action is refused.",
                            now.enabled, gate::change::Enable{!now.enabled}),
                 switch_row("Files", "Searching your files, finding papers and reading documents.", now.files,
                            gate::change::Files{!now.files})});
    asking->set({level_row(now.level)});
  };
}

}  // namespace deskgate::ui
