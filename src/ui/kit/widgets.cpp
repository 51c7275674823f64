#include "ui/kit/widgets.h"

#include <QAccessibleWidget>
#include <QKeyEvent>
#include <QPainter>
#include <QStyle>

#include "ui/kit/icons.h"

namespace deskgate::ui {
namespace {

QFrame* frame(const char* look) {
  auto* result = new QFrame;
  result->setProperty("look", look);
  return result;
}

}  // namespace

void introduce(QWidget& window, const QString& title, QAccessible::Role role) {
  QAccessible::registerAccessibleInterface(new QAccessibleWidget(&window, role));
  window.setWindowTitle(title);
}

Button::Button() {
  // A click must not leave Return aimed at this button.
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void Button::set_look(const char* look) {
  if (property("look") == look) return;
  setProperty("look", look);
  if (testAttribute(Qt::WA_WState_Polished)) style()->polish(this);
}

void Button::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return click();
  QPushButton::keyPressEvent(event);
}

QPushButton* button(std::string_view label, const char* look) {
  auto* result = new Button;
  result->setText(to_qt(label));
  result->set_look(look);
  return result;
}

Picture::Picture(QIcon icon, int size) : icon_(std::move(icon)) {
  setFixedSize(size, size);
}

void Picture::set(QIcon icon) {
  icon_ = std::move(icon);
  update();
}

void Picture::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  icon_.paint(&painter, rect());
}

QFrame* divider() {
  QFrame* result = frame("line");
  result->setFixedHeight(1);
  return result;
}

QWidget* column(std::initializer_list<QWidget*> widgets, int spacing) {
  auto* result = new QWidget;
  auto* layout = new QVBoxLayout(result);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return result;
}

QFrame* box(std::initializer_list<QWidget*> widgets) {
  QFrame* result = frame("box");
  auto* layout = new QVBoxLayout(result);
  layout->setContentsMargins(14, 11, 14, 11);
  layout->setSpacing(7);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return result;
}

QFrame* warning_box(QWidget* content) {
  QFrame* result = frame("warning_box");
  auto* layout = new QHBoxLayout(result);
  layout->setContentsMargins(14, 10, 14, 10);
  layout->setSpacing(10);
  layout->addWidget(new Picture(icon(Glyph::warning), result->fontMetrics().height()), 0, Qt::AlignTop);
  layout->addWidget(content, 1);
  return result;
}

void discard(QWidget* widget) {
  if (widget == nullptr) return;
  widget->hide();
  widget->deleteLater();
}

}  // namespace deskgate::ui
