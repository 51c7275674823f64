#include "base/text.h"
#include "ui/panel/page.h"

namespace deskgate::ui {

Refresh callers_page(Page& page) {
  Section* callers =
      page.add_section({"Tokens", "Each caller has its own rules. Add one with: deskgate token NAME"});
  Section* trusted =
      page.add_section({"Trusted to ask",
                        "A trusted client’s own prompt replaces the card for reads and for other "
                        "servers’ tools. deskgate cannot tell whether it really asks you."});
  return [=, &controls = page.context.controls](const gate::Overview& /*overview*/) {
    std::vector<Row> tokens;
    std::vector<Row> switches;
    for (const auto& [caller, trusted_to_ask, was_stopped] : controls.callers()) {
      Row row{.key = std::to_string(caller.id), .title = visible(caller.name)};
      if (caller.id == gate::Caller::kLocal) {
        row.subtitle = "Programs that run as you and use the local token";
      } else {
        const gate::change::TrustToAsk change{caller.id, !trusted_to_ask};
        switches.push_back(row);
        switches.back().controls = {{"Trusted to ask", change, Control::Shape::toggle, trusted_to_ask}};
        row.controls = {{"Revoke", [&controls, name = caller.name] { controls.revoke_token(name); },
                         Control::Shape::destructive}};
      }
      row.status = was_stopped ? "Stopped: asks until you next allow it" : "";
      row.status_warns = true;
      tokens.push_back(std::move(row));
    }
    callers->set(std::move(tokens));
    trusted->set(std::move(switches));
  };
}

}  // namespace deskgate::ui
