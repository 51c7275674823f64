// What makes a click on a window count: the user had a second to see it, and it was the user who clicked.
#pragma once

#include <QAbstractButton>
#include <QDeadlineTimer>
#include <QKeyEvent>
#include <QTimer>
#include <functional>
#include <memory>

#include "gate/queue.h"
#include "ui/stage/stage.h"

namespace deskgate::ui {

inline constexpr std::string_view kTrustingSyntheticInput =
    "--trust-synthetic-input is on: any program on this display can click in your place.";

class Guard final : public QObject {
 public:
  using Action = std::function<void(gate::Proof)>;

  struct Listeners {
    // `ready` may have changed.
    std::function<void()> on_change = [] {};
    // A press was ignored.
    std::function<void()> on_too_soon = [] {};
  };

  Guard(QWidget& window, bool trust_synthetic_input, Listeners listeners);

  // False for a second after the window is shown or uncovered, and after `restart`.
  bool ready() const { return watch_ && !first_second_.isActive(); }
  // For when what the window asks has changed.
  void restart();

  // Runs `action` when the button is pressed and released while the window is ready.
  // While `matters` says no, it is an ordinary button, whose action gets Proof::none.
  void protect(
      QAbstractButton& button, Action action, std::function<bool()> matters = [] { return true; });
  // Whether a key that reached the window may do anything.
  bool admits(const QKeyEvent& key);
  // What stands behind the click or key that is being handled.
  gate::Proof proof_of_input();

 private:
  class Protection;

  bool eventFilter(QObject* window, QEvent* event) override;
  bool still_ready();

  QWidget& window_;
  const bool trust_synthetic_input_;
  const Listeners listeners_;
  // Only a window that shows is watched, so an idle daemon never wakes.
  std::unique_ptr<Watch> watch_;
  QTimer first_second_;
  QDeadlineTimer first_second_of_focus_;
  // Whether the guard has stayed down since the last press began.
  bool press_stands_ = false;
};

}  // namespace deskgate::ui
