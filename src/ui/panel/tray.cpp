#include "ui/panel/tray.h"

#include <QCoreApplication>

#include "ui/kit/text.h"
#include "ui/panel/page.h"
#include "ui/panel/status.h"

namespace deskgate::ui {

Tray::Tray(Actions& actions, const std::function<void(std::string_view page)>& open_panel) {
  menu_.addAction("Open deskgate", [open_panel] { open_panel({}); });
  update_ = menu_.addAction("Update available", [open_panel] { open_panel(kSetupPage); });
  // Any program can press an item of this menu over D-Bus, so Resume always goes on a card.
  pause_ = menu_.addAction(
      "", [this, &actions] { actions.make(gate::change::Pause{!paused_}, gate::Proof::none); });
  menu_.addAction("Quit", [] { QCoreApplication::exit(); });
  icon_.setContextMenu(&menu_);
  QObject::connect(&icon_, &QSystemTrayIcon::activated,
                   [open_panel](QSystemTrayIcon::ActivationReason reason) {
                     if (reason == QSystemTrayIcon::Trigger) open_panel({});
                   });
}

void Tray::refresh(const gate::Overview& overview, bool has_update) {
  update_->setVisible(has_update);
  paused_ = overview.settings.paused;
  pause_->setText(to_qt(pause_label(overview.settings)));
  const Status status = status_of(overview);
  const QString tip = "deskgate: " + to_qt(status.words);
  if (tip == icon_.toolTip()) return;
  icon_.setToolTip(tip);
  icon_.setIcon(icon(status.glyph));
  icon_.show();
}

}  // namespace deskgate::ui
