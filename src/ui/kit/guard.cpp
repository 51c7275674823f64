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

Guard::Guard(QWidget& window, bool trust_synthetic_input, std::function<void()> on_change)
    : window_(window), trust_synthetic_input_(trust_synthetic_input), on_change_(std::move(on_change)) {
  first_second_.setSingleShot(true);
  first_second_.setTimerType(Qt::PreciseTimer);
  connect(&first_second_, &QTimer::timeout, this, on_change_);
  window.installEventFilter(this);
}

void Guard::restart() {
  press_stands_ = false;
  if (watch_) first_second_.start(kDelay);
  on_change_();
}

void Guard::protect(QAbstractButton& button, Action action) {
  button.installEventFilter(this);
  connect(&button, &QAbstractButton::clicked, this, [this, &button, action = std::move(action)] {
    const bool by_input = handling_ == &button;
    if (!still_ready() || (by_input && !press_stands_)) return;
    action(by_input || trust_synthetic_input_ ? proof_of_input() : gate::Proof::none);
  });
}

bool Guard::admits(const QKeyEvent& key) {
  return !key.isAutoRepeat() && window_.isActiveWindow() && first_second_of_focus_.hasExpired() &&
         still_ready();
}

gate::Proof Guard::proof_of_input() {
  const bool counts = trust_synthetic_input_ || (watch_ && watch_->witness.saw_only_a_person());
  return counts ? gate::Proof::person : gate::Proof::none;
}

bool Guard::eventFilter(QObject* target, QEvent* event) {
  if (target == &window_) {
    follow_window(*event);
    return false;
  }
  auto* button = qobject_cast<QAbstractButton*>(target);
  return button != nullptr && filter_input(*button, *event);
}

void Guard::follow_window(const QEvent& event) {
  if (event.type() == QEvent::Show) {
    watch_.emplace(static_cast<xcb_window_t>(window_.winId()), [this] { restart(); });
    restart();
  } else if (event.type() == QEvent::Hide) {
    watch_.reset();
    first_second_.stop();
  } else if (event.type() == QEvent::WindowActivate) {
    first_second_of_focus_.setRemainingTime(kDelay);
  }
}

bool Guard::filter_input(QAbstractButton& button, QEvent& event) {
  switch (event.type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
      press_stands_ = still_ready();
      return !press_stands_;
    case QEvent::KeyPress: {
      const auto& key = static_cast<QKeyEvent&>(event);
      if (!activates(key)) return false;
      if (key.isAutoRepeat()) return true;
      press_stands_ = admits(key);
      if (!press_stands_) return true;
      break;
    }
    case QEvent::KeyRelease:
      if (!activates(static_cast<QKeyEvent&>(event))) return false;
      break;
    case QEvent::MouseButtonRelease:
      break;
    default:
      return false;
  }
  const QScopedValueRollback<const QObject*> mark(handling_, &button);
  static_cast<QObject&>(button).event(&event);
  return true;
}

// A window that vanished from above ours can be told of later than the click that fell through it.
bool Guard::still_ready() {
  if (watch_) watch_->cover.catch_up();
  return ready();
}

}  // namespace deskgate::ui
