#include "ui/kit/widgets.h"

#include <QKeyEvent>
#include <QPainter>

#include "ui/kit/icons.h"

namespace deskgate::ui {
namespace {

class Button final : public QPushButton {
 public:
  using QPushButton::QPushButton;

 private:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return click();
    QPushButton::keyPressEvent(event);
  }
};

class Picture final : public QWidget {
 public:
  explicit Picture(QIcon icon) : icon_(std::move(icon)) {}

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    icon_.paint(&painter, rect());
  }

  QIcon icon_;
};

QFrame* frame(const char* look) {
  auto* result = new QFrame;
  result->setProperty("look", look);
  return result;
}

}  // namespace

QPushButton* button(std::string_view label, const char* look) {
  auto* result = new Button(to_qt(label).replace("&", "&&"));
  result->setProperty("look", look);
  // A click must not leave Return aimed at this button.
  result->setFocusPolicy(Qt::TabFocus);
  result->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return result;
}

QWidget* picture(const QIcon& icon, int size) {
  auto* result = new Picture(icon);
  result->setFixedSize(size, size);
  return result;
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
  layout->addWidget(picture(icon(Glyph::warning), result->fontMetrics().height()), 0, Qt::AlignTop);
  layout->addWidget(content, 1);
  return result;
}

void discard(QWidget* widget) {
  if (widget == nullptr) return;
  widget->hide();
  widget->deleteLater();
}

}  // namespace deskgate::ui
