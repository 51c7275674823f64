// The daemon's windows, for those who include no Qt.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "ui/panel/services.h"

namespace deskgate::platform::wayland {
class Desktop;
}

namespace deskgate::ui {

struct Options {
  // Off when the cards go to a terminal.
  bool show_cards = true;
  bool trust_synthetic_input = false;
  // Null on X11.
  platform::wayland::Desktop* wayland = nullptr;
};

// Made, run and destroyed on the main thread. With no display that answers, it shows nothing and
// leaves the approvals without a presenter.
class Ui {
 public:
  // Cards are accepted as soon as this returns, so make it before serving.
  Ui(Services services, Options options);
  ~Ui();

  bool has_display() const { return windows_ != nullptr; }
  // Blocks until `stop`, which any thread may request.
  void run(const std::stop_token& stop);
  // From any thread. With a title, it turns to that page, built afresh. Throws no_display.
  void open_panel(const std::string& page = {});

 private:
  class Windows;
  std::unique_ptr<Windows> windows_;
};

}  // namespace deskgate::ui
