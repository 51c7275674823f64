// The panel's buttons and switches. Any of them is guarded whenever pressing it would loosen the rules.
#pragma once

#include <QTimer>
#include <variant>

#include "ui/kit/guard.h"
#include "ui/kit/widgets.h"
#include "ui/panel/actions.h"
#include "ui/panel/services.h"

namespace deskgate::ui {

struct Context {
  const Services& services;
  Actions& actions;
  Guard& guard;
  gate::Controls& controls = services.controls;
};

struct Control {
  enum class Shape {
    button,
    // Asks to be pressed a second time, for what cannot be undone.
    destructive,
    // One of several side by side, of which one is on.
    choice,
    toggle,
  };

  std::string label;
  // Any program can press a job, unless it `needs_person`.
  std::variant<gate::Change, Actions::Job> effect;
  Shape shape = Shape::button;
  bool on = false;
  // Guards a job, such as one that destroys files.
  bool needs_person = false;
};

// Shows what it is told, and never changes state because it was pressed.
class ControlButton final : public Button {
 public:
  explicit ControlButton(Context context);

  // `about` tells a screen reader what the control acts on.
  void set(Control control, std::string_view about);

  QSize sizeHint() const override;

 private:
  void nextCheckState() override {}
  void paintEvent(QPaintEvent* event) override;
  void act(gate::Proof proof);
  void update_label();

  const Context context_;
  Control control_;
  QTimer confirming_;
};

}  // namespace deskgate::ui
