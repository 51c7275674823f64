#include "base/text.h"
#include "ui/panel/page.h"

namespace deskgate::ui {

Refresh apps_page(Page& page) {
  Section* allowed = page.add_section({"Always allowed", "Agents use these without asking.",
                                       "Nothing yet. What you answer with Always is listed here."});
  Section* denied = page.add_section({"Always denied", "These are refused without asking.",
                                      "Nothing yet. What you answer with Always deny is listed here."});
  return [=, &controls = page.context.controls](const gate::Overview& /*overview*/) {
    const std::vector<gate::Remembered> remembered = controls.remembered();
    const auto rows_of = [&](gate::Grant wanted) {
      std::vector<Row> rows;
      for (const auto& [caller, subject, grant] : remembered) {
        if (grant != wanted) continue;
        rows.push_back({.key = fmt::format("{} {}", caller.id, subject.id),
                        .title = visible(subject.name),
                        .subtitle = dotted(
                            {"For " + visible(caller.name), visible(subject.id), visible(subject.origin)}),
                        .controls = {{"Forget", gate::change::Forget{caller.id, subject.id}}}});
      }
      return rows;
    };
    allowed->set(rows_of(gate::Grant::always));
    denied->set(rows_of(gate::Grant::always_denied));
  };
}

}  // namespace deskgate::ui
