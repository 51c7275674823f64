#pragma once

#include <QMenu>
#include <QSystemTrayIcon>

#include "ui/panel/actions.h"

namespace deskgate::ui {

// The tray icon. It appears whenever the desktop has a tray.
class Tray {
 public:
  Tray(Actions& actions, const std::function<void(std::string_view page)>& open_panel);

  void refresh(const gate::Overview& overview, bool has_update);

 private:
  QMenu menu_;
  QAction* update_ = nullptr;
  QAction* pause_ = nullptr;
  QSystemTrayIcon icon_;
  bool paused_ = false;
};

}  // namespace deskgate::ui
