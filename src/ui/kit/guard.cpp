#include "ui/kit/guard.h"

#include <QScopedValueRollback>

namespace deskgate::ui {
namespace {

constexpr std::chrono::milliseconds kDelay = 1s;

bool activates(const QKeyEvent& key) {
  return key.key() == Qt::Key_Space || key.key() == Qt::Key_Select || key.key() == Qt::Key_Return ||
         key.key() == Qt::Key_Enter;
}

}  // namespace

// Stands between one button and its input, and goes with the button.
class Guard::Protection final : public QObject {
 public:
  Protection(Guard& guard, QAbstractButton& button, Action action, std::function<bool()> matters)
      : QObject(&button), guard_(guard), action_(std::move(action)), matters_(std::move(matters)) {
    button.installEventFilter(this);
    connect(&button, &QAbstractButton::clicked, this, &Protection::on_click);
  }

 private:
  bool eventFilter(QObject* button, QEvent* event) override {
    const QEvent::Type type = event->type();
    const bool is_key = type == QEvent::KeyPress || type == QEvent::KeyRelease;
    const auto* key = is_key ? static_cast<QKeyEvent*>(event) : nullptr;
    if (is_key && !activates(*key)) return false;
    if (is_key && key->isAutoRepeat()) return true;

    if (type == QEvent::KeyPress || type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) {
      guard_.press_stands_ = matters_() && (is_key ? guard_.admits(*key) : guard_.still_ready());
    } else if (type != QEvent::KeyRelease && type != QEvent::MouseButtonRelease) {
      return false;
    }
    const QScopedValueRollback mark(handling_input_, true);
    button->event(event);
    return true;
  }

  void on_click() {
    if (!matters_()) return action_(gate::Proof::none);
    const bool in_time = guard_.still_ready() && (guard_.press_stands_ || !handling_input_);
    if (!in_time) return guard_.listeners_.on_too_soon();
    action_(handling_input_ || guard_.trust_synthetic_input_ ? guard_.proof_of_input() : gate::Proof::none);
  }

  Guard& guard_;
  const Action action_;
  const std::function<bool()> matters_;
  // A click at any other time is an accessibility action.
  bool handling_input_ = false;
};

Guard::Guard(QWidget& window, bool trust_synthetic_input, Listeners listeners)
    : window_(window), trust_synthetic_input_(trust_synthetic_input), listeners_(std::move(listeners)) {
  first_second_.setSingleShot(true);
  first_second_.setTimerType(Qt::PreciseTimer);
  connect(&first_second_, &QTimer::timeout, this, listeners_.on_change);
  window.installEventFilter(this);
}

void Guard::restart() {
  press_stands_ = false;
  if (watch_) first_second_.start(kDelay);
  listeners_.on_change();
}

void Guard::protect(QAbstractButton& button, Action action, std::function<bool()> matters) {
  new Protection(*this, button, std::move(action), std::move(matters));
}

bool Guard::admits(const QKeyEvent& key) {
  return !key.isAutoRepeat() && window_.isActiveWindow() && first_second_of_focus_.hasExpired() &&
         still_ready();
}

gate::Proof Guard::proof_of_input() {
  const bool counts = trust_synthetic_input_ || (watch_ && watch_->saw_only_a_person());
  return counts ? gate::Proof::person : gate::Proof::none;
}

bool Guard::eventFilter(QObject* /*window*/, QEvent* event) {
  if (event->type() == QEvent::Show) {
    watch_ = Stage::current().watch(window_, [this] { restart(); });
    restart();
  } else if (event->type() == QEvent::Hide) {
    watch_.reset();
    first_second_.stop();
  } else if (event->type() == QEvent::WindowActivate) {
    first_second_of_focus_.setRemainingTime(kDelay);
  }
  return false;
}

// A window that vanished from above ours can be told of later than the click that fell through it.
bool Guard::still_ready() {
  if (watch_) watch_->catch_up();
  return ready();
}

}  // namespace deskgate::ui
