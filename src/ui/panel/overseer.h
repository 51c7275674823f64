#pragma once

#include <QTimer>
#include <atomic>
#include <memory>

#include "ui/panel/panel_window.h"
#include "ui/panel/strip.h"
#include "ui/panel/tray.h"

namespace deskgate::ui {

// Keeps the panel, the tray icon and the strip up to date with the gate, and tells the gate of a screen lock.
class Overseer final : public QObject {
 public:
  Overseer(const Services& services, bool trust_synthetic_input);

  void open_panel(std::string_view page = {}) { panel_.open(page); }

 private:
  void refresh();

  const Services& services_;
  Actions actions_;
  PanelWindow panel_;
  Tray tray_;
  Strip strip_;
  QTimer next_refresh_;
  std::atomic<bool> refresh_due_ = false;
  Signal::Subscription subscription_;
};

}  // namespace deskgate::ui
