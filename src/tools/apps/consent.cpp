#include "tools/apps/consent.h"

#include "tools/apps/directory.h"
#include "tools/apps/offered.h"

namespace deskgate::apps {

gate::Plan plan_for(const Desktop& desktop, const Identity& app, gate::Inquiry& inquiry) {
  inquiry.target = app.id;
  require_offered(desktop, app);
  const std::string publisher = desktop.programs.publisher(app);
  gate::Plan plan{
      .subject = gate::Subject{.id = "app:" + app.id, .name = app.name, .origin = publisher},
      .notice = {
          .title = "Use " + app.name,
          .icon = app.icon,
          .facts = {{"App id", app.id}, {"Publisher", publisher}},
          .note = "Allowing an app allows all that it can do, opening and saving your files included."}};
  if (can_run_commands(app)) plan.notice.warnings.emplace_back("This app can run commands.");
  return plan;
}

}  // namespace deskgate::apps
