#include "ui/panel/control.h"

#include <QPainter>
#include <array>

#include "ui/kit/theme.h"

namespace deskgate::ui {

using Shape = Control::Shape;

ControlButton::ControlButton(Context context) : context_(context) {
  context.guard.protect(*this, std::bind_front(&ControlButton::act, this), [this] {
    const auto* change = std::get_if<gate::Change>(&control_.effect);
    return control_.needs_person || (change != nullptr && context_.actions.loosens(*change));
  });
  // A screen reader's "toggle" sets the state without a click.
  connect(this, &QAbstractButton::toggled, [this](bool on) {
    if (on == control_.on) return;
    setChecked(control_.on);
    click();
  });
  confirming_.setSingleShot(true);
  connect(&confirming_, &QTimer::timeout, this, &ControlButton::update_label);
}

void ControlButton::set(Control control, std::string_view about) {
  constexpr std::array kLooks{"", "danger", "choice", ""};
  control_ = std::move(control);
  set_look(kLooks.at(static_cast<std::size_t>(control_.shape)));
  setCheckable(control_.shape == Shape::choice || control_.shape == Shape::toggle);
  setChecked(control_.on);
  setAccessibleDescription(to_qt(about));
  update_label();
}

QSize ControlButton::sizeHint() const {
  return control_.shape == Shape::toggle ? QSize(50, 30) : Button::sizeHint();
}

void ControlButton::paintEvent(QPaintEvent* event) {
  if (control_.shape != Shape::toggle) return Button::paintEvent(event);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto pill = [&](const QRectF& box) {
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2);
  };
  const QRectF track = QRectF(rect()).adjusted(3, 3, -3, -3);
  painter.setPen(hasFocus() ? QPen(colors().link, 2) : Qt::NoPen);
  pill(track.adjusted(-2, -2, 2, 2));
  painter.setPen(Qt::NoPen);
  painter.setBrush(control_.on ? colors().accent : faded(colors().muted));
  pill(track);
  painter.setBrush(Qt::white);
  const qreal knob = track.height() - 6;
  pill({control_.on ? track.right() - 3 - knob : track.left() + 3, track.top() + 3, knob, knob});
}

void ControlButton::act(gate::Proof proof) {
  if (control_.shape == Shape::choice && control_.on) return;
  if (control_.needs_person && proof != gate::Proof::person) {
    return context_.actions.attempt(
        [] { fail(Code::denied, "That takes a click or a key press of your own."); });
  }
  if (control_.shape == Shape::destructive && !confirming_.isActive()) {
    confirming_.start(5s);
    return update_label();
  }
  // A copy, because the effect may bring this control up to date.
  const auto effect = control_.effect;
  if (const auto* change = std::get_if<gate::Change>(&effect)) return context_.actions.make(*change, proof);
  context_.actions.attempt(std::get<Actions::Job>(effect));
}

void ControlButton::update_label() {
  const char* question = control_.label.ends_with("for good") ? "? Click again" : " for good?";
  setText(to_qt(confirming_.isActive() ? control_.label + question : control_.label));
}

}  // namespace deskgate::ui
