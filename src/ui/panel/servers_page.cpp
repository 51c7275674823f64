#include "base/text.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

Row server_row(const gate::ServerStatus& server) {
  const bool unaccepted = server.state == gate::ServerState::unaccepted;
  return {.key = server.name,
          .title = visible(server.name),
          .subtitle = dotted({visible(shorten(server.address, 200)), visible(shorten(server.problem, 300))}),
          .aside = count_of(server.tools, "tool"),
          .status = unaccepted ? "Not accepted" : in_words(name_of(server.state)),
          .status_warns = unaccepted || server.state == gate::ServerState::down};
}

Row server_tool_row(const api::Spec& tool) {
  const bool marked = tool.kind == gate::Kind::command;
  return {.key = tool.name,
          .title = visible(tool.name),
          .subtitle = visible(tool.title),
          .controls = {{"Runs commands", gate::change::MarkCommand{tool.name, !marked},
                        Control::Shape::toggle, marked}}};
}

}  // namespace

Refresh servers_page(Page& page) {
  Section* servers = page.add_section({"Other MCP servers", "Their tools come to the same card.",
                                       "No servers yet. Add one to config.toml, as [servers.NAME]."});
  Section* tools =
      page.add_section({"Tools that run commands",
                        "Switch on those that do. They then ask every time, and cannot be always allowed."});
  return [=, &controls = page.context.controls](const gate::Overview& /*overview*/) {
    std::vector<Row> rows;
    for (const gate::ServerStatus& server : controls.servers()) rows.push_back(server_row(server));
    servers->set(std::exchange(rows, {}));
    for (const api::Spec& tool : controls.tools()) {
      if (!tool.server.empty()) rows.push_back(server_tool_row(tool));
    }
    tools->set(std::move(rows));
  };
}

}  // namespace deskgate::ui
