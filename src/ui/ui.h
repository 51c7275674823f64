// The daemon's windows. This is the only header of the folder that others include, and it names no Qt.
#pragma once

#include <memory>
#include <stop_token>

#include "base/clock.h"
#include "gate/controls.h"

namespace deskgate::ui {

struct Options {
  // Off when the cards go to a terminal.
  bool show_cards = true;
  bool trust_synthetic_input = false;
};

// What the windows show and change. All of it outlives the Ui.
struct Services {
  const Clock& clock;
  gate::Approvals& approvals;
  gate::Controls& controls;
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
  // From any thread. Throws no_display.
  void open_panel();

 private:
  class Windows;
  std::unique_ptr<Windows> windows_;
};

}  // namespace deskgate::ui
